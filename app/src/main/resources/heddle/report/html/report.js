"use strict";

const overview = document.getElementById("overview");
const viewer = document.getElementById("viewer");
const filter = document.getElementById("filter");
const table = document.querySelector("#files table");
const rows = Array.from(table.tBodies[0].rows);
let openFile = null;
let overviewScroll = 0;

// Shows what the address names: the overview, a file (#f3), or a loop or a line in it (#f3-loop2).
function navigate() {
  const [id, index] = /^#f(\d+)(?:-\w+)?$/.exec(location.hash) ?? [];
  const text = document.getElementById(`text-${index}`);
  const wasInOverview = !overview.hidden;
  if (wasInOverview) overviewScroll = scrollY;
  overview.hidden = text !== null;
  viewer.hidden = text === null;
  if (text === null) {
    if (!wasInOverview) scrollTo(0, overviewScroll);
    return;
  }
  if (openFile !== text) {
    // This is the markup that the templates wrote, in which the user's text is escaped.
    viewer.innerHTML = text.textContent;
    openFile = text;
  }
  viewer.querySelector(".here")?.classList.remove("here");
  const target = document.getElementById(id.slice(1));
  if (target === null || target === viewer.firstElementChild) {
    scrollTo(0, 0);
    return;
  }
  target.classList.add("here");
  if (target instanceof HTMLDetailsElement) target.open = true;
  target.scrollIntoView({ block: "center" });
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const path = row.cells[0].textContent.toLowerCase();
    const causes = (row.dataset.causes ?? "").split(" ");
    const matches = (word) =>
      path.includes(word) || causes.some((cause) => word === cause || word === `cause:${cause}`);
    row.hidden = !words.every(matches);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = words.length ? `${shown} of ${rows.length}` : "";
}

// Numbers sort from the largest and names from A; a second click turns the order around.
function sortBy(heading) {
  const numeric = heading.classList.contains("n");
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !numeric;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";
  const names = new Intl.Collator("en", { numeric: true });
  const compare = numeric ? (a, b) => parseFloat(a) - parseFloat(b) : names.compare;
  const key = (row) => row.cells[heading.cellIndex].textContent;
  const sorted = [...rows].sort((a, b) => (ascending ? 1 : -1) * compare(key(a), key(b)));
  table.tBodies[0].replaceChildren(...sorted);
}

for (const button of table.tHead.querySelectorAll("button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
for (const button of document.querySelectorAll("button[data-cause]")) {
  button.addEventListener("click", () => {
    filter.value = `cause:${button.dataset.cause}`;
    applyFilter();
    document.getElementById("files").scrollIntoView();
  });
}
filter.addEventListener("input", applyFilter);
addEventListener("hashchange", navigate);
history.scrollRestoration = "manual";
navigate();
