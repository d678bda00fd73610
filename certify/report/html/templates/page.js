// The URL fragment holds the shareable state: #CLAIM?text=…&result=…&evidence=…
// The history entry holds the rest: the scroll position, and which details elements are open.
const FILTER_NAMES = ["text", "result", "evidence"];
const COPIED_LABEL_MILLISECONDS = 1500;
const filterForm = document.getElementById("filters");
const claims = [...document.querySelectorAll(".claim")];
const detailsElements = [...document.querySelectorAll("details")];
let targetId = ""; // The claim or section that the fragment names.
let isTyping = false;

/** Return the element of the claim or section `id`, or null. */
function findTarget(id) {
  return document.getElementById(`claim-${id}`) ?? document.getElementById(id);
}

/** Return the URL fragment for the current target and filters. */
function buildFragment() {
  const filters = FILTER_NAMES.map((name) => [name, filterForm.elements[name].value]);
  const query = new URLSearchParams(filters.filter(([, value]) => value)).toString();
  return query ? `#${targetId}?${query}` : `#${targetId}`;
}

/** Store the scroll position and the open elements in the current history entry, under `url`. */
function saveViewState(url = location.href) {
  history.replaceState({ scroll: scrollY, open: detailsElements.map((details) => details.open) }, "", url);
}

/** Hide the claims and sections that the filters exclude, and show the number of matches. */
function applyFilters() {
  const { text, result, evidence } = filterForm.elements;
  const textMatches = new Set(searchClaims(claims, text.value));
  const isFiltering = FILTER_NAMES.some((name) => filterForm.elements[name].value.trim());
  let matchCount = 0;
  for (const claim of claims) {
    const isSelected = [result, evidence].every((select) => ["", claim.dataset[select.name]].includes(select.value));
    claim.hidden = !(isSelected && textMatches.has(claim));
    if (!claim.hidden) matchCount += 1;
  }
  // The target of a link, and the repair of a visible erratum, are shown despite the filters.
  const linkedClaims = claims.filter(
    (claim) =>
      claim.hidden &&
      (claim === findTarget(targetId) || claim.closest(".repair")?.previousElementSibling.hidden === false),
  );
  for (const claim of linkedClaims) claim.hidden = false;
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = isFiltering && !group.querySelector(".claim:not([hidden])");
  }
  for (const section of document.querySelectorAll(".browsing")) section.hidden = isFiltering;
  const suffix = linkedClaims.length ? `, and ${linkedClaims.length} linked` : "";
  filterForm.querySelector("output").value = isFiltering ? `${matchCount} of ${claims.length} claims${suffix}` : "";
  document.getElementById("no-match").hidden = matchCount > 0 || !isFiltering;
}

/** Open the target and scroll to it, or to the top of the page if there is none. */
function scrollToTarget() {
  const target = findTarget(targetId);
  if (!target) return scrollTo(0, 0);
  if (target.matches("details")) target.open = true;
  target.scrollIntoView();
}

/** Restore the target and filters from the fragment, and the view from the history entry. */
function restoreState() {
  const [id, query] = location.hash.slice(1).split("?");
  const filters = new URLSearchParams(query);
  targetId = id.replace(/^claim-/, "");
  if (targetId && !findTarget(targetId)) {
    // An unknown id becomes the search text.
    filters.set("text", new URLSearchParams(`text=${targetId}`).get("text"));
    targetId = "";
  }
  for (const name of FILTER_NAMES) {
    const control = filterForm.elements[name];
    control.value = filters.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  isTyping = false;
  applyFilters();
  if (history.state?.open.length === detailsElements.length) {
    detailsElements.forEach((details, index) => (details.open = history.state.open[index]));
    scrollTo(0, history.state.scroll);
  } else {
    scrollToTarget();
  }
}

/** Show the target `id` under the current filters, in a new history entry unless `replacesEntry`. */
function navigateTo(id, replacesEntry = false) {
  targetId = id;
  if (replacesEntry) {
    history.replaceState(null, "", buildFragment());
  } else {
    saveViewState();
    history.pushState(null, "", buildFragment());
  }
  applyFilters();
  scrollToTarget();
}

filterForm.addEventListener("input", ({ target }) => {
  // Consecutive keystrokes share one history entry, so that Back undoes them together.
  navigateTo("", isTyping && target.name === "text");
  isTyping = target.name === "text";
});
filterForm.addEventListener("submit", (event) => event.preventDefault());
filterForm.elements.expand.addEventListener("click", ({ target }) => {
  const shouldOpen = target.textContent === "Open all";
  for (const claim of claims) claim.open = shouldOpen;
  target.textContent = shouldOpen ? "Close all" : "Open all";
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const claim = event.target.closest(".claim > summary")?.parentElement;
  if (event.ctrlKey || event.metaKey || event.shiftKey || !(link || claim)) return;
  event.preventDefault();
  isTyping = false;
  if (link) return navigateTo(link.hash.slice(1).replace(/^claim-/, ""));
  claim.open = !claim.open;
  if (claim.open) targetId = claim.id.replace(/^claim-/, "");
  else if (claim === findTarget(targetId)) targetId = "";
  saveViewState(buildFragment());
});
addEventListener("popstate", restoreState);
addEventListener("scrollend", () => saveViewState());

/** Insert a button that copies the text of `snippet` to the clipboard. */
function addCopyButton(snippet) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy", className: "copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(snippet.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), COPIED_LABEL_MILLISECONDS);
  });
  snippet.before(button);
}

if (navigator.clipboard) document.querySelectorAll("pre > code").forEach(addCopyButton);

// Open every details element for printing, and close them again afterwards.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = detailsElements.filter((details) => !details.open);
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});

history.scrollRestoration = "manual";
filterForm.hidden = false;
restoreState();
