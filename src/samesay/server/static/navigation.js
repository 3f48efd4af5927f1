// Tabs and the "why?" dialog are steps in the browser's history, so Back stays on the page and loses nothing.

import { byId } from "./dom.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const names = tabs.map((tab) => tab.getAttribute("aria-controls"));
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const scrolled = {};
let current = names[0];

export const currentTab = () => current;

export function openTab(name) {
  if (name !== current) history.pushState(null, "", `#${name}`);
  show();
  byId(`${name}-tab`).focus({ preventScroll: true });
}

export function openWhy() {
  history.pushState({ why: true }, "");
  show();
}

function show() {
  const wanted = names.find((name) => location.hash === `#${name}`) ?? names[0];
  if (wanted !== current) {
    scrolled[current] = scrollY;
    current = wanted;
    for (const [at, tab] of tabs.entries()) {
      tab.ariaSelected = names[at] === current;
      tab.tabIndex = names[at] === current ? 0 : -1;
      byId(names[at]).hidden = names[at] !== current;
    }
    scrollTo(0, scrolled[current] ?? 0);
  }
  if (history.state?.why) byId("why").showModal();
  else byId("why").close();
}

export function startNavigation() {
  history.scrollRestoration = "manual";
  history.replaceState(null, "");
  addEventListener("popstate", show);
  for (const [at, tab] of tabs.entries()) {
    tab.onclick = () => openTab(names[at]);
    tab.onkeydown = ({ key }) => {
      if (key in STEPS) openTab(names.at((at + STEPS[key]) % names.length));
    };
  }
  byId("why").onclose = () => history.state?.why && history.back();
  byId("why-close").onclick = () => byId("why").close();
  show();
}
