"use strict";

// Without this script every row is shown. With it, long tables fold, filter and sort.
for (const table of document.querySelectorAll("table[data-rows]")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const few = Number(table.dataset.rows);
  const filter = table.closest("section").querySelector("input");
  const foot = document.createElement("p");
  const tally = foot.appendChild(document.createElement("output"));
  const more = foot.appendChild(document.createElement("button"));
  let unfolded = false;
  foot.className = "foot";
  (table.closest(".wide") ?? table).after(foot);

  const show = () => {
    const wanted = filter?.value.trim().toLowerCase() ?? "";
    let matches = 0;
    for (const row of rows) {
      row.hidden = !row.cells[0].textContent.includes(wanted) || (++matches > few && !unfolded);
    }
    const shown = unfolded ? matches : Math.min(matches, few);
    tally.value = `Showing ${shown.toLocaleString("en")} of ${matches.toLocaleString("en")} ${wanted ? "matching" : "listed"}`;
    more.textContent = unfolded ? "Show fewer" : "Show all";
    more.hidden = matches <= few;
    foot.hidden = more.hidden && !wanted;
  };
  more.addEventListener("click", () => {
    unfolded = !unfolded;
    show();
    if (!unfolded) more.scrollIntoView({ block: "nearest" });
  });
  if (filter) {
    filter.hidden = false;
    filter.addEventListener("input", show);
  }

  const headings = [...table.querySelectorAll("thead th")];
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const rising = heading.hasAttribute("aria-sort") ? heading.getAttribute("aria-sort") === "descending" : column === 0;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
    const key = ({ cells: { [column]: cell } }) =>
      column === 0 ? cell.textContent : Number(cell.dataset.value ?? cell.textContent.replaceAll(",", ""));
    rows.sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (rising ? 1 : -1));
    body.replaceChildren(...rows);
    show();
  }));
  show();
}

// On paper, the list of domains has to be whole.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((list) => { list.open = true; }));
