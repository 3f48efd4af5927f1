import { call } from "./api.js";
import { startComparing } from "./compare.js";
import { byId } from "./dom.js";
import { startFiles } from "./file.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function open(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  chosen.focus();
}

for (const [position, tab] of tabs.entries()) {
  tab.onclick = () => open(tab);
  tab.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") open(tabs[1 - position]);
  };
}

try {
  const models = await (await call("page/models")).json();
  const compare = startComparing(models);
  startFiles(models, {
    reveal: () => open(byId("file-tab")),
    explain(left, right, model) {
      compare(left, right, model);
      open(byId("compare-tab"));
    },
  });
} catch (error) {
  byId("server-problem").textContent = `${error.message} Reload the page to try again.`;
}
