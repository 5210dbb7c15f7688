// The large chart of a test's runs. It is drawn when the row opens, which keeps a report of thousands of tests small.
const legend = one('#legend');

function runsOf(chart) {
  const starts = legend.dataset.starts.split(' ');
  const outcomes = all('#legend .key').map((key) => key.textContent);
  return chart.dataset.runs.split(' ').map((run) => {
    const [start, kind, seconds] = run.split(',').map(Number);
    return { started: inLocalTime(starts[start]), outcome: outcomes[kind], seconds };
  });
}

function barOf(run, longest) {
  const title = `${run.started}: ${run.outcome} in ${run.seconds} s`;
  const bar = make('i', { className: run.outcome, title, role: 'img', ariaLabel: title });
  bar.style.height = `${(run.seconds / longest) * 100}%`;
  return bar;
}

function drawChart(test) {
  const chart = test.querySelector('.history:empty');
  if (!chart) return;
  const runs = runsOf(chart);
  const longest = Math.max(...runs.map((run) => run.seconds)) || 1;
  const bars = make('div', { className: 'bars' }, ...runs.map((run) => barOf(run, longest)));
  const dates = make('figcaption', {}, make('span', {}, runs[0].started), make('span', {}, runs.at(-1).started));
  const keys = all('#legend .key').filter((key) => runs.some((run) => run.outcome === key.textContent));
  chart.append(
    make('p', {}, test.querySelector('.trend title').textContent),
    make('figure', {}, bars, dates),
    make('p', { className: 'legend' }, ...keys.map((key) => key.cloneNode(true))),
  );
}

addEventListener('toggle', ({ target }) => target.matches('.test[open]') && drawChart(target), true);
all('.test[open]').forEach(drawChart);
