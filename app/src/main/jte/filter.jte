<div class="heading">
  <h2>Files</h2>
  <output id="shown" class="quiet"></output>
  <input id="filter" type="search" placeholder="Filter by path or cause" aria-label="Filter by path or cause">
</div>
