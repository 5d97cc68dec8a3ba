export const STYLESHEET = `
:root { color-scheme: light dark; --ink: #1b2430; --soft: #5b6675; --line: #dde2e8; --page: #f6f7f9; --card: #fff; --accent: #0b6b63; --warn: #8a5a00; --bad: #b3261e; }
@media (prefers-color-scheme: dark) { :root { --ink: #e8ecf1; --soft: #9aa5b3; --line: #303946; --page: #12161c; --card: #1a2029; --accent: #5cc8bd; --warn: #e2b659; --bad: #f2938c; } }

/* Frame */
* { box-sizing: border-box; }
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); overflow-wrap: anywhere; }
body > header { display: flex; flex-wrap: wrap; gap: .25rem 1.5rem; align-items: center; padding: .6rem max(1rem, 50% - 30rem); background: var(--card); border-bottom: 1px solid var(--line); }
main { max-width: 62rem; margin: 0 auto; padding: 1rem; }
.brand { font-weight: 700; font-size: 1.1rem; text-decoration: none; }
.skip { position: absolute; left: -100vw; }
.skip:focus { position: static; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1.1rem; flex: 1; }
nav a { padding: .3rem 0; color: var(--soft); text-decoration: none; white-space: nowrap; }
nav a[aria-current] { color: var(--ink); font-weight: 600; box-shadow: 0 2px var(--accent); }
.tabs { margin-bottom: 1rem; font-size: .95rem; }
.tabs .last { margin-left: auto; color: var(--accent); }

/* Elements */
h1 { font-size: 1.4rem; line-height: 1.3; margin: .25rem 0 .75rem; }
h2 { font-size: 1.05rem; margin: 1.75rem 0 .5rem; }
p { margin: 0; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
ul { margin: .75rem 0 0; padding-left: 1.1rem; font-size: .92rem; white-space: pre-line; }
blockquote { margin: .25rem 0; padding-left: .7rem; border-left: 3px solid var(--line); white-space: pre-line; }
summary { margin-top: .5rem; cursor: pointer; color: var(--accent); font-size: .9rem; }
pre { overflow: auto; max-height: 30rem; margin: .5rem 0 0; padding: .75rem; border-radius: .5rem; background: var(--page); font-size: .8rem; }
kbd { padding: 0 .3rem; border: 1px solid var(--line); border-radius: .25rem; }
button, input, select, textarea { font: inherit; color: inherit; max-width: 100%; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); padding: .45rem .8rem; accent-color: var(--accent); }
button { cursor: pointer; }
button:disabled { opacity: .5; cursor: wait; }
.primary { background: var(--accent); color: var(--card); border-color: var(--accent); font-weight: 600; }
.quiet { border: 0; padding: .3rem 0 .3rem .5rem; color: var(--accent); font-size: .88rem; }
fieldset { display: grid; gap: .3rem; margin: 0; padding: 0; border: 0; }
legend { padding: 0 0 .3rem; font-weight: 600; }
table { border-collapse: collapse; min-width: 55%; font-variant-numeric: tabular-nums; font-size: .92rem; overflow-wrap: normal; }
th, td { padding: .3rem .75rem; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
th { color: var(--soft); font-weight: 500; }
tfoot td { font-weight: 600; border-bottom: 0; }

/* Shared parts */
.card { padding: 1rem 1.1rem; border: 1px solid var(--line); border-radius: .75rem; background: var(--card); }
.narrow { max-width: 28rem; margin: 3rem auto; }
.empty { padding: 2rem; text-align: center; color: var(--soft); }
.row { display: flex; flex-wrap: wrap; gap: .5rem .75rem; align-items: center; }
main > .row, #item > .row { margin-bottom: 1rem; }
.stack { display: grid; gap: .6rem; grid-template-columns: minmax(0, 1fr); }
.stack ul, dd ul, .what ul { margin: 0; }
.grow { flex: 1; min-width: 0; }
.soft { color: var(--soft); font-size: .88rem; }
.notice { margin-bottom: .75rem; color: var(--warn); font-size: .88rem; }
.badge { padding: .1rem .6rem; border-radius: 1rem; font-size: .8rem; font-weight: 600; color: var(--soft); background: color-mix(in srgb, currentColor 12%, transparent); }
.good, .added { color: var(--accent); }
.warn { color: var(--warn); }
.bad, .removed { color: var(--bad); }
.scroll { overflow: auto; max-height: 28rem; margin-top: .75rem; }
.whole .scroll { max-height: none; margin: 0; }
.whole table { width: 100%; }
.number { text-align: right; white-space: nowrap; }

/* Answers and the chat page */
.turn { margin-top: 1.25rem; }
.question { margin: 0 0 .5rem auto; width: fit-content; max-width: 85%; padding: .5rem .9rem; border-radius: 1rem; background: var(--accent); color: var(--card); }
.prose { white-space: pre-line; }
.answered .headline { font-weight: 600; font-size: 1.05rem; }
.refused, .error { border-left: 3px solid var(--bad); }
.clarify { border-left: 3px solid var(--warn); }
.basis { margin-top: .75rem; color: var(--soft); font-size: .82rem; white-space: pre-line; }
.figures { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: start; }
.figures img { width: 24rem; max-width: 100%; margin-top: .75rem; border-radius: .5rem; }
.answer footer { display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline; font-size: .9rem; }
.choices { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .75rem; }
.choices button { font-size: .9rem; padding: .3rem .8rem; border-radius: 1rem; color: var(--accent); text-align: left; }
.thumbs { display: flex; gap: .4rem; margin: .75rem 0 0 auto; font-size: .82rem; color: var(--soft); white-space: nowrap; }
.thumbs button, .thumbs input { padding: .25rem .6rem; }
.thumbs input { width: 8rem; order: -1; }
.thumbs [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); font-weight: 600; }
.ask { position: sticky; bottom: 0; display: flex; gap: .5rem; padding: 1rem 0; background: var(--page); white-space: nowrap; }
.ask input { flex: 1; min-width: 0; }

/* The console */
.list { list-style: none; margin: 0 0 .75rem; padding: 0; overflow: hidden; }
.list > li + li { border-top: 1px solid var(--line); }
.list > li > * { display: flex; gap: .4rem 1rem; padding: .75rem 1.1rem; color: inherit; text-decoration: none; outline-offset: -2px; border-radius: .7rem; }
.list > li:has(a:hover) { background: var(--page); }
.what { display: grid; flex: 1; }
.standing { display: grid; gap: .25rem; justify-items: end; align-content: start; }
.split { display: grid; grid-template-columns: minmax(0, 1fr) 19rem; gap: 1rem; align-items: start; margin-bottom: 1.5rem; }
.earlier { margin-bottom: .5rem; color: var(--soft); font-size: .88rem; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .35rem 1rem; margin: .75rem 0 0; font-size: .92rem; }
dt { color: var(--soft); }
dd { margin: 0; }
.wide { grid-column: 1 / -1; }
.trends { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: .6rem; }
figure { margin: 0; }
figure.card { padding: .75rem; }
figcaption { display: grid; margin-bottom: .5rem; }
figcaption strong { font-size: 1.3rem; }
figcaption .soft { font-size: .8rem; }
rect { fill: var(--accent); }
rect.none { fill: var(--line); }

@media (max-width: 46rem) {
  .split { grid-template-columns: minmax(0, 1fr); }
  .who, .keys { display: none; }
  body > header nav { order: 1; flex-basis: 100%; }
  body > header form { margin-left: auto; }
  .list > li > * { flex-direction: column; }
  .standing { display: flex; gap: .75rem; align-items: baseline; }
}
`;

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#0b6b63" d="M7.3 0h1.4v6L12 9l-4 7-4-7 3.3-3z"/></svg>`;
