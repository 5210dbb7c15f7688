// A monitor that has died cannot rewrite its page, so the reader's clock decides whether the page is stale.
const rows = [...document.querySelectorAll("[data-stale-at]")];
const heading = document.querySelector("h1");

function ago(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${Math.floor(minutes / (24 * 60))} days ago`;
}

function markStale(row) {
  if (row.className === "stale") return;
  const word = row.querySelector(".word");
  word.textContent = `Stale, was ${word.textContent.toLowerCase()}`;
  row.className = "stale";
}

function announce(isWholePage) {
  const notice = document.getElementById("overdue");
  notice.textContent = isWholePage
    ? "The next run is overdue, so what follows is out of date. Check that the monitor still runs."
    : "The stale results are out of date. Check that the monitor of those tests still runs.";
  notice.hidden = false;
  if (!isWholePage && heading.className === "failing") return;
  const words = isWholePage ? "This page is stale" : "Some results are stale";
  const headline = document.getElementById("headline");
  // A screen reader would repeat it at each write.
  if (headline.textContent !== words) headline.textContent = words;
  heading.className = "stale";
}

function update() {
  const now = Date.now() / 1000;
  for (const each of document.querySelectorAll("[data-since]")) each.textContent = `, ${ago(now - each.dataset.since)}`;
  for (const each of document.querySelectorAll("[data-until]")) each.hidden = now > each.dataset.until;
  const stale = rows.filter((row) => row.className === "stale" || now > row.dataset.staleAt);
  stale.forEach(markStale);
  if (stale.length) announce(stale.length === rows.length);
}

update();
setInterval(update, 1000);
