const frame = document.querySelector("iframe.map");
const showOnMap = ({ lat, lon }) => frame.contentWindow.showPlace?.(Number(lat), Number(lon));

for (const form of document.querySelectorAll("form[data-live]")) {
  // A date field reports a change at each digit of the year, so a typed date waits for Enter or for the next field.
  let typed = null;
  form.addEventListener("keydown", ({ target, key }) => {
    if (key === "Enter") form.requestSubmit();
    else if (target.type === "date" && key !== "Tab") typed = target;
  });
  form.addEventListener("change", ({ target }) => target === typed || form.requestSubmit());
  form.addEventListener("focusout", ({ target }) => {
    if (target === typed && target.value !== target.defaultValue) form.requestSubmit();
  });
}

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey) return;
  [...document.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key)?.click();
});

const explorer = document.querySelector(".explorer");
if (explorer) {
  const panel = explorer.querySelector("#sentences");
  const open = async (place) => {
    await htmx.ajax("GET", `${explorer.dataset.panelUrl}&place=${encodeURIComponent(place)}`, panel);
    panel.parentElement.scrollTo(0, 0);
    panel.parentElement.scrollIntoView({ block: "nearest" });
  };
  frame.addEventListener("map-select", ({ detail }) => open(detail.key));
  explorer.addEventListener("click", (event) => {
    if (event.target.closest("[data-close]")) panel.replaceChildren();
    const link = event.target.closest("[data-place]");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showOnMap(link.dataset);
    open(link.dataset.place);
  });
}

const correction = document.querySelector("#correction");
if (correction) {
  const choose = (value) => ([...correction.querySelectorAll("[name=choice]")].find((c) => c.value === value).checked = true);
  correction.addEventListener("change", ({ target }) => target.dataset.lat && showOnMap(target.dataset));
  frame.addEventListener("map-select", ({ detail }) => choose(detail.key));
  frame.addEventListener("map-pick", ({ detail }) => {
    correction.elements.lat.value = detail.lat.toFixed(4);
    correction.elements.lon.value = detail.lon.toFixed(4);
    choose("point");
  });
}

document.querySelector("#add-rule")?.addEventListener("click", () => {
  const rules = document.querySelector("#rules");
  rules.append(document.querySelector("#new-rule").content.cloneNode(true));
  rules.lastElementChild.querySelector("textarea").focus();
});
