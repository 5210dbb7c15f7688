// What the page is still doing about the last action, from what `recorder.js` saw. Times are in milliseconds.

const record = window.__opticsRecord;
let answeringAt = null;
const since = (moment) => (answeringAt ?? performance.now()) - moment;

// An app draws an answer, or asks for more, within this time.
const DRAWING_MS = 40;
// An absence also waits for timers that run this much later than the app's reaction.
const LATE_TIMER_MS = 900;
// Messages this close together are one burst.
const BURST_GAP_MS = 600;
const REPLY_MS = 2000;
const NOTICE = '[role=alert], [role=status], [role=log], [aria-live]:not([aria-live=off]), output';
const PROGRESS = 'progress, [role=progressbar]';

const isNotice = (element) => surroundingsOf(element).fixed || Element.prototype.matches.call(element, NOTICE);

// When the element last came up, as far as the page's changes tell. A class may do anything, so it counts only on a notice.
function cameUpAt(element, byAnyClass = false) {
  let latest = Math.max(record.changes.get(element)?.text ?? 0, 0);
  for (let outer = element; outer && !isPageRoot(outer); outer = parentOf(outer)) {
    const changes = record.changes.get(outer) || {};
    const restyled = changes.class && (isNotice(outer) || (byAnyClass && outer === element));
    latest = Math.max(latest, changes.shown ?? 0, restyled ? changes.class : 0);
  }
  return latest;
}

const MOST_PARTS_DATED = 20;

function ageOf(element) {
  const parts = element.childElementCount ? [...element.querySelectorAll('*')].slice(0, MOST_PARTS_DATED) : [];
  return since(Math.max(...[element, ...parts].map((part) => cameUpAt(part)))) / 1000;
}

const globPattern = (glob) => new RegExp(`^${glob.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
const labelOfRequest = ({ method, url }) => `${method} ${url.split(/[?#]/)[0]}`;

// The requests that a check waits for, and those that it has given up on.
function openRequests({ patience, writePatience, neverAnswered }, sinceAction, counts) {
  const [awaited, overdue] = [[], []];
  for (const request of [...record.requests].filter(counts)) {
    const label = labelOfRequest(request);
    const isWrite = !['GET', 'HEAD', 'OPTIONS'].includes(request.method);
    const isInTime = since(request.began) < (request.cause && isWrite ? writePatience : patience);
    if (!isInTime) overdue.push({ label, prompted: !!request.cause });
    else if (request.cause || (sinceAction < patience && !neverAnswered.includes(label))) awaited.push({ label, prompted: !!request.cause });
  }
  return { awaited, overdue };
}

const requestsFor = (url) => [...record.requests, ...record.answers].filter((request) => request.url.split('#')[0] === url);
// The browser does not report the end of a body that nobody reads and that it may not store.
const isUnread = ({ responses }) => !!responses && !responses.some((response) => response.deref()?.bodyUsed);

const hasTimerDue = (lateness) => [...record.timers.values()].some(({ timeLeft }) => timeLeft + lateness >= 0);

function isInMessageBurst(sinceAction) {
  const last = record.messages.at(-1) ?? -Infinity;
  if (last < record.sentMessageAt) return since(record.sentMessageAt) < REPLY_MS;
  // A ticker that was running before the action is no answer to it.
  const before = record.messages.map(since).filter((age) => age > sinceAction && age < sinceAction + 3 * BURST_GAP_MS);
  const wasTicking = before.length >= 3 && before[0] - before.at(-1) > BURST_GAP_MS && before.at(-1) < sinceAction + BURST_GAP_MS;
  const isAnswer = since(record.sentMessageAt) < sinceAction;
  return since(last) < BURST_GAP_MS && (isAnswer || !wasTicking);
}

// What the page shows to say that it is working. It `lasts` when the action brought it up and it promises an end.
function busySign(sinceAction) {
  const describeSign = (element, lasts) => ({ what: describeLayer(element), lasts });
  const changedAt = (element) => Math.max(cameUpAt(element, true), record.changes.get(element)?.progress ?? 0);
  const isNew = (element) => since(changedAt(element)) < sinceAction;
  const isShown = (element) => isLaidOut(element) && styleOf(element).visibility === 'visible' && opacityOf(element) > 0;
  const regions = selectAll('[aria-busy=true]').filter(isShown);
  if (regions.length) return describeSign(regions.find(isNew) || regions[0], regions.some(isNew));
  for (const bar of selectAll(PROGRESS).filter((each) => isPainted(each) && isNew(each))) {
    const value = attributeOf(bar, 'aria-valuenow') ?? attributeOf(bar, 'value');
    const most = attributeOf(bar, 'aria-valuemax') ?? bar.max ?? 100;
    // A bar with a value may be a gauge that stays, such as the share of a quota.
    const isAdvancing = since(record.changes.get(bar)?.progress ?? -Infinity) < BURST_GAP_MS * 2;
    if (value === null || Number(value) < Number(most)) return describeSign(bar, value === null || isAdvancing);
  }
  return null;
}

const MOST_TIMERS_TOLD = 50;

function pendingTimers() {
  const latest = [...record.planned.values()].slice(-MOST_TIMERS_TOLD);
  return latest.map(({ origin, due, isChained }) => [origin, -since(due), isChained]);
}

// Ages are compared with each other, so all count to one moment. Else a stall makes the action's work look older than it.
function activityNow(asked) {
  answeringAt = performance.now();
  try {
    return describeActivity(asked);
  } finally {
    answeringAt = null;
  }
}

function describeActivity(asked) {
  const settings = { ...asked, sinceAction: Math.max(asked.sinceAction, since(asked.actionAt[token] ?? Infinity)) };
  const ignored = settings.ignored.map(globPattern);
  const counts = ({ url, key, cause }) => (cause || !record.polled.has(key)) && !ignored.some((glob) => glob.test(url));
  // What a new page loads is part of the action that led to it.
  const sinceAction = Math.min(settings.sinceAction, since(0));
  const sinceWork = Math.min(sinceAction, since(record.startedAt));
  const answers = record.answers.filter(counts).filter(({ cause, ended }) => since(ended) < (cause ? Infinity : sinceAction));
  const answeredAt = answers.at(-1)?.ended ?? -Infinity;
  const { awaited, overdue } = openRequests(settings, sinceWork, counts);
  const isPatient = Math.min(sinceWork, since(answers.findLast(({ cause }) => cause)?.ended ?? -Infinity)) < settings.patience;
  const waitFor = (label, prompted) => awaited.push({ label, prompted });
  if (since(record.leftAt) < settings.leaving) waitFor('the next page', true);
  if (isPatient && since(answeredAt) < DRAWING_MS) waitFor('the page', !!answers.at(-1).cause);
  if (isPatient && hasTimerDue(0)) waitFor('the page', true);
  if (isPatient && settings.forAbsence && isInMessageBurst(sinceAction)) waitFor('messages from the server', true);
  const sign = settings.forAbsence ? busySign(settings.sinceAction) : null;
  if (sign && isPatient) waitFor(sign.what, true);
  const isUnawaited = (request) => !counts(request) || isUnread(request) || settings.neverAnswered.includes(labelOfRequest(request));
  return {
    awaited: awaited.map(({ label }) => label),
    prompted: awaited.some(({ prompted }) => prompted),
    overdue,
    busy: sign?.lasts ? sign.what : '',
    timerDue: isPatient && hasTimerDue(LATE_TIMER_MS),
    timers: settings.forAbsence ? pendingTimers() : [],
    page: token,
    now: performance.now(),
    isNew: since(0) < settings.sinceAction,
    sinceAnswer: Math.min(since(answeredAt), Number.MAX_VALUE),
    unawaited: settings.open.filter((url) => record.workerScripts.has(url) || requestsFor(url).some(isUnawaited)),
  };
}
