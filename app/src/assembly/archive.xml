<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>heddle-${project.version}</baseDirectory>

  <!-- The launcher and the examples stand as in a checkout, so the README holds for both. -->
  <files>
    <file>
      <source>../heddle</source>
      <fileMode>755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/lib/heddle-cli.jar</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/manual/heddle.bash</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <destName>heddle</destName>
      <fileMode>644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/manual/heddle.1</source>
      <outputDirectory>share/man/man1</outputDirectory>
      <fileMode>644</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/*.c</include>
        <include>examples/*.cpp</include>
      </includes>
      <fileMode>644</fileMode>
      <directoryMode>755</directoryMode>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>644</fileMode>
      <directoryMode>755</directoryMode>
    </dependencySet>
  </dependencySets>
</assembly>
