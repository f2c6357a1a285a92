#pragma once

namespace forkpoint::analysis::report {

/// Mustache, up to the end of the style that all pages share. A page has no script and loads nothing, and its policy
/// says so to the browser.
inline constexpr const char* html_head = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}</title>
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b212a; --faint: #5f6b7a; --rule: #dde2e8;
  --bad: #c4242b; --bad-wash: #fdf0f0; --good: #1d7a46; --equal: #8fd0a9; --held: #e1e7ef; --rollback: #4f7fc4;
  --warn: #96620a; --focus: #eef3fb; --side0: #1f6fd6; --side1: #c98400; --side2: #8a4fd3; --side3: #00939c; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151a; --card: #1b2028; --ink: #e3e8ef; --faint: #97a3b3; --rule: #303845; --bad: #ff7b7f;
    --bad-wash: #33212a; --good: #62d08f; --equal: #2c6e49; --held: #2a323f; --rollback: #6d9ce0; --warn: #e5b454;
    --focus: #212c3d; --side0: #5aa9ff; --side1: #f0b840; --side2: #bb8cff; --side3: #3fd0d8; }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, "Segoe UI", sans-serif; }
main { max-width: 1120px; margin: auto; padding: 24px 20px 40px; }
header, section, main > details { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; padding: 18px 22px;
  margin-bottom: 14px; }
header { border-top: 5px solid var(--status); }
.diverged-status { --status: var(--bad); } .identical-status { --status: var(--good); }
.open-status { --status: var(--warn); }
.status { margin: 0; color: var(--faint); font-size: 13px; }
.status b { color: var(--status); text-transform: uppercase; letter-spacing: .05em; margin-right: 10px; }
h1 { font-size: 21px; line-height: 1.35; margin: 8px 0; font-weight: 600; }
h2 { font-size: 16px; margin: 0 0 8px; }
h3 { font-size: 13px; margin: 12px 0 0; color: var(--faint); font-weight: 500; }
section > * + h2 { margin-top: 16px; }
h1, p, li, dd { overflow-wrap: anywhere; }
p, ul { margin: 0; } ul { padding-left: 20px; } li + li { margin-top: 4px; }
dl { display: flex; flex-wrap: wrap; gap: 10px 28px; margin: 14px 0 0; padding-top: 14px;
  border-top: 1px solid var(--rule); }
dt, th, small, .note, .legend, footer { color: var(--faint); font-size: 12.5px; }
dd { margin: 0; font-weight: 600; }
.code { font-family: ui-monospace, Consolas, "DejaVu Sans Mono", monospace; font-size: 13px; overflow-wrap: anywhere; }
h1 .code, .details .code { font-size: .9em; background: var(--held); border-radius: 4px; padding: 1px 5px; }
.details { font-size: 17px; margin-bottom: 8px; }
.faint { color: var(--faint); }
.warnings { border-left: 5px solid var(--warn); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th { text-align: left; font-weight: 600; }
th, td { padding: 5px 14px 5px 0; vertical-align: top; border-bottom: 1px solid var(--rule); }
tbody tr:last-child td { border-bottom: 0; }
td .code { display: inline-block; min-width: 12ch; white-space: pre-wrap; }
td .code.whole { white-space: pre; }
td:first-child .code { overflow-wrap: normal; }
td small { display: block; }
.sign { width: 44px; padding: 7px 8px 3px; white-space: nowrap; color: var(--rollback); font-size: 12px; }
.pivotal { background: var(--focus); } .differs { background: var(--bad-wash); }
.differs .sign { color: var(--bad); font-weight: 700; }
.differs.pivotal .code { font-weight: 700; }
.listing thead { display: none; }
.listing td { border: 0; padding-block: 1px; }
.listing td .code { white-space: pre; min-width: 0; }
.listing .sign { width: 24px; padding: 3px 0 0 8px; }
.listing td:nth-last-child(2) { width: 1%; text-align: right; }
.listing td small { display: inline; margin-left: 20px; color: var(--rollback); white-space: nowrap; font-weight: 600; }
.note { margin-top: 6px; }
.picture { display: grid; grid-template-columns: fit-content(160px) 1fr; gap: 3px 12px; align-items: center;
  font-size: 13px; margin: 4px 16px 0 0; }
.picture > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
svg { width: 100%; height: 24px; display: block; overflow: visible; }
svg.strip { height: 17px; }
text { font-size: 12px; fill: var(--faint); }
line { stroke: var(--faint); } line.flag { stroke: var(--ink); stroke-dasharray: 3 2; }
line.first { stroke: var(--bad); stroke-width: 2; stroke-dasharray: none; }
text.flag { fill: var(--ink); } text.first { fill: var(--bad); font-weight: 700; }
rect.equal { fill: var(--equal); } rect.diverged { fill: var(--bad); } rect.held { fill: var(--held); }
rect.rollback { fill: var(--rollback); } rect.note { fill: var(--warn); }
rect.gap { fill: var(--card); stroke: var(--faint); stroke-dasharray: 2 2; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-top: 10px; }
.legend svg { display: inline-block; width: 14px; height: 10px; margin-right: 6px; }
footer { text-align: center; }
summary { cursor: pointer; } summary h2 { display: inline; } summary small { margin-left: 10px; }
details[open] > summary { margin-bottom: 8px; }
main > details { padding-block: 10px; }
.odd > span { color: var(--bad); font-weight: 700; } .odd > span::before { content: "✗ "; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); gap: 12px 28px; }
.figures + .figures { margin-top: 14px; }
figure { margin: 0; min-width: 0; }
figcaption { color: var(--faint); font-size: 13px; margin-bottom: 4px; overflow-wrap: anywhere; }
figure path { vector-effect: non-scaling-stroke; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round; fill: none; }
.scene { height: auto; overflow: hidden; border: 1px solid var(--rule); border-radius: 4px; }
.side0 { color: var(--side0); } .side1 { color: var(--side1); } .side2 { color: var(--side2); }
.side3 { color: var(--side3); } .alike { color: var(--faint); } .distance, .a-ring { color: var(--bad); }
path.body { fill: currentColor; fill-opacity: .3; } path.alike { opacity: .6; }
path.dot { stroke-width: 6; } path.dot.side0 { stroke-width: 10; } path.speck { stroke-width: 2.5; }
path.a-ring { stroke-width: 20; opacity: .3; }
path.curve { stroke-width: 1.5; } path.curve.side0 { stroke-width: 4; }
.plot { padding: 8px 18px 22px 84px; } .plot > svg { height: 110px; }
@media (max-width: 600px) {
  main { padding: 10px 8px 24px; } header, section, main > details { padding-inline: 12px; } h1 { font-size: 18px; }
  .details { font-size: 15px; } .listing td small { margin-left: 8px; } .sign { width: 20px; padding-right: 2px; }
  table { font-size: 12px; } td .code { font-size: 11px; } th, td { padding-right: 8px; }
  .listing td .code { white-space: pre-wrap; } .listing td small { display: block; }
}
)html";

inline constexpr const char* html_report_template = R"html(<header class="{{mood}}-status">
<p class="status"><b>{{status}}</b> {{title}}</p>
<h1>{{#headline}}<span class="{{tone}}">{{text}}</span>{{/headline}}</h1>
{{#has_details}}<p class="details">{{#details}}<span class="{{tone}}">{{text}}</span>{{/details}}</p>{{/has_details}}
{{#remarks}}<p>{{.}}</p>{{/remarks}}
<dl>{{#facts}}<div><dt>{{label}}</dt><dd class="{{tone}}">{{text}}</dd></div>{{/facts}}</dl>
</header>
{{#leading_tables}}{{>table}}{{/leading_tables}}
{{#has_figures}}<section><h2>What it looks like</h2>
{{#has_scenes}}<div class="figures">{{#scenes}}<figure><figcaption>{{caption}}</figcaption>
<svg class="scene" viewBox="{{box}}" role="img" aria-label="{{caption}}">{{#strokes}}<path class="{{kind}}" d="{{path}}"/>{{/strokes}}</svg>
</figure>{{/scenes}}</div>{{/has_scenes}}
{{#has_plots}}<div class="figures">{{#plots}}<figure><figcaption>{{caption}}</figcaption><div class="plot">
<svg role="img" aria-label="{{caption}}"><line x2="0" y2="100%"/><line y1="100%" x2="100%" y2="100%"/>
{{#left}}<text x="-6" y="{{at}}%" dy="4" text-anchor="end">{{text}}</text>{{/left}}
{{#below}}<text x="{{at}}%" y="100%" dy="18" text-anchor="middle">{{text}}</text>{{/below}}
<svg viewBox="{{box}}" preserveAspectRatio="none">{{#strokes}}<path class="{{kind}}" d="{{path}}"/>{{/strokes}}</svg></svg>
</div></figure>{{/plots}}</div>{{/has_plots}}
<div class="legend">{{#sides}}<span class="{{kind}}">● {{name}}</span>{{/sides}}{{#has_scenes}}<span>● alike</span>{{/has_scenes}}</div>
</section>{{/has_figures}}
{{#following_tables}}{{>table}}{{/following_tables}}
{{#all_fields}}{{>table}}{{/all_fields}}
{{#has_verdict}}<section>
{{#has_evidence}}<h2>Evidence</h2><ul>{{#evidence}}<li>{{.}}</li>{{/evidence}}</ul>{{/has_evidence}}
{{#advice}}<h2>{{label}}</h2><p>{{text}}</p>{{/advice}}
</section>{{/has_verdict}}
{{#has_warnings}}<section class="warnings"><h2>Warnings</h2><ul>{{#warnings}}<li>{{.}}</li>{{/warnings}}</ul></section>
{{/has_warnings}}
{{#has_pictures}}<section><h2>Timeline</h2>
{{#pictures}}{{#several_pictures}}<h3>{{caption}}</h3>{{/several_pictures}}
<div class="picture" role="img" aria-label="{{caption}}">
{{#flags}}<span></span><svg class="strip"><text class="{{kind}}" x="{{left}}%" dx="{{dx}}" y="13" text-anchor="{{anchor}}">{{label}}</text></svg>
{{/flags}}
{{#lanes}}<span>{{name}}</span><svg>
{{#bars}}<rect class="{{kind}}" x="{{left}}%" width="{{width}}%" y="{{top}}%" height="{{height}}%"><title>{{tip}}</title></rect>
{{/bars}}
{{#flags}}<line class="{{kind}}" x1="{{left}}%" x2="{{left}}%" y1="-4" y2="24"/>{{/flags}}</svg>
{{/lanes}}
<span></span><svg class="strip">{{#axis}}<line x1="{{left}}%" x2="{{left}}%" y1="-2" y2="3"/><text x="{{left}}%" y="16" text-anchor="middle">{{label}}</text>{{/axis}}</svg>
</div>
{{/pictures}}
<div class="legend">{{#legend}}<span><svg><rect class="{{kind}}" width="14" height="10"/></svg>{{label}}</span>{{/legend}}</div>
</section>{{/has_pictures}}
{{#tables}}{{>table}}{{/tables}}
<footer>Forkpoint {{version}}. State N is the world before tick N, so tick N makes state N + 1.</footer>
)html";

inline constexpr const char* html_table_template = R"html({{^is_folded}}<section><h2>{{caption}}</h2>{{/is_folded}}
{{#is_folded}}<details><summary><h2>{{caption}}</h2><small>{{count}}</small></summary>{{/is_folded}}
{{#has_rows}}<div class="scroll"><table{{#is_listing}} class="listing"{{/is_listing}}>
<thead><tr>{{#has_signs}}<th class="sign"></th>{{/has_signs}}{{#header}}<th>{{.}}</th>{{/header}}</tr></thead>
<tbody>
{{#rows}}<tr class="{{kind}}">{{#has_signs}}<td class="sign">{{sign}}</td>{{/has_signs}}{{#cells}}<td{{#is_odd}} class="odd"{{/is_odd}}><span class="{{tone}}">{{text}}</span>{{#has_aside}}<small>{{aside}}</small>{{/has_aside}}</td>{{/cells}}</tr>
{{/rows}}
</tbody></table></div>{{/has_rows}}
{{#has_note}}<p class="note">{{note}}</p>{{/has_note}}
{{^is_folded}}</section>{{/is_folded}}{{#is_folded}}</details>{{/is_folded}}
)html";

}  // namespace forkpoint::analysis::report
