"use strict";
// Sorts and filters the table of cases. Everything else on the page works without scripts.
const table = document.getElementById("case-table");
if (table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const [filter, status, shown] = ["filter", "status", "shown"].map((id) => document.getElementById(id));
  const collator = new Intl.Collator("en", { numeric: true });

  const applyFilter = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = row.dataset.words.toLowerCase();
      const hasStatus = !status.value || row.dataset.state === status.value;
      row.hidden = !(hasStatus && words.every((word) => text.includes(word)));
    }
    shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };

  const sortBy = (heading) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const order = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
    const value = (row) => row.cells[heading.cellIndex].dataset.value;
    // What was not measured is not zero: it goes last in both directions.
    rows.sort((a, b) => !value(a) - !value(b) || sign * order(value(a), value(b)));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    table.tBodies[0].replaceChildren(...rows);
  };

  for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
  filter.addEventListener("input", applyFilter);
  status.addEventListener("change", applyFilter);
  applyFilter();
}
