// The import's preview: offer as attributes only the columns that no picker has, and name those that will be dropped.

function update(table) {
  const picked = new Set([...table.querySelectorAll(".pickers select")].map((select) => select.value));
  const dropped = [];
  for (const box of table.querySelectorAll(".ticks input")) {
    box.parentElement.hidden = picked.has(box.value);
    if (!box.checked && !picked.has(box.value)) dropped.push(box.dataset.header);
  }
  const line = table.querySelector("[data-dropped]");
  line.hidden = !dropped.length;
  line.querySelector("span").textContent = dropped.join(", ");
}

for (const table of document.querySelectorAll("[data-columns]")) {
  table.addEventListener("change", () => update(table));
  update(table);
}
