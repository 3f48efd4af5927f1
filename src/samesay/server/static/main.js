import { call } from "./api.js";
import { startDocuments } from "./documents.js";
import { byId } from "./dom.js";
import { acceptDrops } from "./dropping.js";
import { startFaq } from "./faq.js";
import { startFile } from "./file.js";
import { currentTab, openTab, startNavigation } from "./navigation.js";
import { startSentences } from "./sentences.js";

startNavigation();
try {
  const setup = await (await call("page/setup")).json();
  startSentences(setup);
  const takers = { file: startFile(setup), faq: startFaq(setup), documents: startDocuments(setup) };
  acceptDrops((dropped, target) => {
    if (!takers[currentTab()]) openTab("file");
    takers[currentTab()](dropped, target);
  });
  document.body.classList.add("ready");
} catch (error) {
  byId("server-problem").textContent = `${error.message} Reload the page to try again.`;
}
