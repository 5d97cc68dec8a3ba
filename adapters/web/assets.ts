export const STYLESHEET = `
:root { color-scheme: light dark; --ink: #1b2430; --soft: #5b6675; --line: #dde2e8; --page: #f6f7f9; --card: #fff; --accent: #0b6b63; --warn: #8a5a00; --bad: #b3261e; }
@media (prefers-color-scheme: dark) { :root { --ink: #e8ecf1; --soft: #9aa5b3; --line: #303946; --page: #12161c; --card: #1a2029; --accent: #5cc8bd; --warn: #e2b659; --bad: #f2938c; } }
* { box-sizing: border-box; }
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); }
header, main { max-width: 52rem; margin: 0 auto; padding: 1rem; }
header { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem; align-items: baseline; border-bottom: 1px solid var(--line); }
h1 { font-size: 1.15rem; margin: 0; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem; flex: 1; }
a { color: var(--accent); }
nav a { color: var(--soft); text-decoration: none; }
nav a[aria-current] { color: var(--ink); font-weight: 600; box-shadow: 0 2px var(--accent); }
.notice { margin: 0 0 1rem; color: var(--warn); font-size: .9rem; }
.question { margin: 1.5rem 0 .5rem auto; width: fit-content; max-width: 85%; padding: .5rem .9rem; border-radius: 1rem; background: var(--accent); color: var(--card); overflow-wrap: anywhere; }
.answer { padding: 1rem 1.1rem; border: 1px solid var(--line); border-radius: .75rem; background: var(--card); overflow-wrap: anywhere; }
.headline { margin: 0; }
.answered .headline { font-weight: 600; font-size: 1.05rem; }
.refused, .error { border-left: 3px solid var(--bad); }
.clarify { border-left: 3px solid var(--warn); }
.scroll { overflow: auto; max-height: 28rem; margin-top: .75rem; }
table { border-collapse: collapse; min-width: 55%; font-variant-numeric: tabular-nums; font-size: .92rem; overflow-wrap: normal; }
th, td { padding: .3rem .75rem; text-align: left; border-bottom: 1px solid var(--line); }
th { color: var(--soft); font-weight: 500; }
tfoot td { font-weight: 600; border-bottom: 0; }
.number { text-align: right; white-space: nowrap; }
ul { margin: .75rem 0 0; padding-left: 1.1rem; font-size: .92rem; }
.basis { margin: .75rem 0 0; color: var(--soft); font-size: .82rem; white-space: pre-line; }
summary { margin-top: .5rem; cursor: pointer; color: var(--accent); font-size: .9rem; }
pre { overflow: auto; margin: .5rem 0 0; padding: .75rem; border-radius: .5rem; background: var(--page); font-size: .8rem; }
.choices { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .75rem; }
button, input { font: inherit; color: inherit; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); padding: .55rem .9rem; }
button { cursor: pointer; }
.choices button { font-size: .9rem; padding: .3rem .8rem; border-radius: 1rem; color: var(--accent); text-align: left; }
.figures { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: start; }
.figures img { width: 24rem; max-width: 100%; margin-top: .75rem; border-radius: .5rem; }
.answer footer { display: flex; flex-wrap: wrap; gap: 0 1rem; justify-content: space-between; }
.thumbs { display: flex; gap: .4rem; margin-top: .75rem; font-size: .82rem; color: var(--soft); }
.thumbs button, .thumbs input { padding: .25rem .6rem; }
.thumbs input { display: none; width: 9rem; order: -1; }
.thumbs:hover input[name="reason"], .thumbs:focus-within input[name="reason"] { display: block; }
.thumbs [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); font-weight: 600; }
.ask { position: sticky; bottom: 0; display: flex; gap: .5rem; padding: 1rem 0; background: var(--page); }
.ask input { flex: 1; min-width: 0; }
.ask button { background: var(--accent); color: var(--card); border: 0; }
`;

/** Fetches the thread again while an answer is on its way, leaving what is being typed and any open SQL alone. */
export const SCRIPT = `
async function refresh() {
  if (!document.querySelector("[data-pending]")) return;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const turn of document.querySelectorAll("[data-pending]")) turn.replaceWith(page.getElementById(turn.id) ?? turn);
    scrollTo(0, document.body.scrollHeight);
  } finally {
    setTimeout(refresh, 250);
  }
}
scrollTo(0, document.body.scrollHeight);
refresh();
`;
