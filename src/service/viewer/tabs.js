// A panel's tabs. They are radio buttons, which gives them the arrow keys.

import { byId } from "./dom.js";

/** Returns a function that names the open tab, unless it is the first. @param {string} name @param {Visit} visit */
export function openTabs(name, { link, stage, signal }) {
  const tabs = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))];
  const show = () => {
    for (const tab of tabs) byId(`tab-${tab.value}`).hidden = !tab.checked;
    stage.changed();
  };
  for (const tab of tabs) {
    if (tab.value === link.get("tab")) tab.checked = true;
    tab.addEventListener("change", show, { signal });
  }
  show();
  return () => tabs.slice(1).find((tab) => tab.checked)?.value;
}
