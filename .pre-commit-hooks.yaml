# A file's directives depend on the other files of the run, so the hook checks the whole project.
- id: heddle
  name: heddle --check
  description: Fails if annotating the project again would change a file.
  entry: heddle --check
  language: script
  pass_filenames: false
  files: '(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inl|ipp|tpp|tcc)|(^|/)heddle\.toml)$'
