// The import's preview: offer as attributes only the columns that no picker has, and name those that will be dropped.

function update(table) {
  const picked = new Set([...table.querySelectorAll(".pickers select")].map((select) => select.value));
  const dropped = [];
  for (const box of table.querySelectorAll(".ticks input")) {
    box.parentElement.hidden = picked.has(box.value);
    if (!box.checked && !picked.has(box.value) && !("read" in box.dataset)) dropped.push(box.dataset.header);
  }
  const line = table.querySelector("[data-dropped]");
  line.hidden = !dropped.length;
  line.querySelector("b").textContent = dropped.join(", ");
}

// A table is either a list of companies or has text, so choosing one takes back the other.
function reconcile(table, changed) {
  const isList = table.querySelector("[name^=is_list]");
  if (changed.name === "text" && changed.value) isList.checked = false;
  if (changed !== isList || !isList.checked) return;
  for (const name of ["text", "date", "label", "document"]) table.querySelector(`[name=${name}]`).value = "";
}

for (const table of document.querySelectorAll("[data-columns]")) {
  table.addEventListener("change", (event) => {
    reconcile(table, event.target);
    update(table);
  });
  update(table);
}
