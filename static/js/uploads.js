// The drop zone for files. Each drop or choice adds to those before it, and each file can be taken out again.
const identity = (file) => [file.name, file.size, file.lastModified].join();

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  const list = input.form.querySelector(".chosen-files");
  const chosen = new Map();

  function update(added = []) {
    for (const file of added) chosen.set(identity(file), file);
    const transfer = new DataTransfer();
    for (const file of chosen.values()) transfer.items.add(file);
    input.files = transfer.files;
    const bytes = [...chosen.values()].reduce((total, file) => total + file.size, 0);
    const isTooMuch = bytes > input.dataset.maxBytes || chosen.size > input.dataset.maxFiles;
    input.setCustomValidity(isTooMuch ? input.dataset.tooMuch : "");
    list.replaceChildren(...[...chosen.values()].map(itemFor));
  }

  function itemFor(file) {
    const item = input.form.querySelector("template").content.cloneNode(true);
    item.querySelector("span").textContent = file.name;
    item.querySelector("button").addEventListener("click", () => {
      chosen.delete(identity(file));
      update();
    });
    return item;
  }

  for (const name of ["change", "cancel"]) input.addEventListener(name, () => update([...input.files]));
  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop") update([...event.dataTransfer.files]);
    });
  }
}
