#pragma once

namespace forkpoint::analysis {

inline constexpr const char* triage_style = R"css(a { color: var(--rollback); }
.group { display: grid; grid-template-columns: 110px 1fr; gap: 0 22px; }
.group > div { min-width: 0; }
.count b { display: block; font-size: 30px; line-height: 1.1; }
.count svg { height: 6px; margin: 6px 0 4px; }
.group h2 { font-size: 17px; margin: 2px 0 4px; overflow-wrap: anywhere; }
.group h2 .code { font-size: .9em; background: var(--held); border-radius: 4px; padding: 1px 5px; }
.group dl { margin-top: 10px; padding-top: 10px; }
.group dd { font-weight: 400; font-size: 14px; }
.group dd small { margin-left: 4px; }
details { margin-top: 10px; } summary { cursor: pointer; color: var(--faint); font-size: 13.5px; }
td { overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; width: 1%; padding-left: 24px; padding-right: 24px; }
@media (max-width: 600px) { .group { grid-template-columns: 1fr; } }
)css";

/// Mustache.
inline constexpr const char* triage_template = R"html(<header class="{{mood}}-status">
<p class="status"><b>{{status}}</b> {{title}}</p>
<h1>{{headline}}</h1>
{{#has_unknown_causes}}<p>The game was not run, so a group with no known cause may hold several bugs, and one bug may fill
several groups. With <span class="code">--game</span> or <span class="code">--builds</span>, matches are grouped by the
guilty variable or line.</p>{{/has_unknown_causes}}
<dl>{{#totals}}<div><dt>{{label}}</dt><dd>{{times}}</dd></div>{{/totals}}</dl>
</header>
{{#has_warnings}}<section class="warnings"><h2>Warnings</h2><ul>{{#warnings}}<li>{{label}} <small>×{{times}}</small></li>{{/warnings}}
{{#has_warnings_more}}<li>And {{warnings_more}} more.</li>{{/has_warnings_more}}</ul></section>{{/has_warnings}}
{{#groups}}<section class="group">
<div class="count"><b>{{count}}</b> {{noun}}
<svg role="img" aria-label="{{share}}% of the desyncs"><rect class="held" width="100%" height="6"/><rect class="diverged" width="{{width}}%" height="6"/></svg>
<small>{{share}}% of desyncs</small></div>
<div><h2>{{rank}}. {{#bug}}<span class="{{tone}}">{{text}}</span>{{/bug}}</h2>
<p>{{#has_fix}}{{fix}} {{/has_fix}}<a href="{{example}}">Open a report</a></p>
<dl><div><dt>Signature</dt><dd class="code">{{signature}}</dd></div>
{{#has_location}}<div><dt>Location</dt><dd class="code">{{location}}</dd></div>{{/has_location}}
<div><dt>Builds</dt>{{#group_builds}}<dd>{{label}}<small>×{{times}}</small></dd>{{/group_builds}}
{{#has_group_builds_more}}<dd>and {{group_builds_more}} more</dd>{{/has_group_builds_more}}</div>
<div><dt>Platforms</dt>{{#platforms}}<dd>{{label}}<small>×{{times}}</small></dd>{{/platforms}}
{{#has_platforms_more}}<dd>and {{platforms_more}} more</dd>{{/has_platforms_more}}</div></dl>
<details><summary>The {{noun}}</summary><table>
<thead><tr><th>Report</th><th class="number">Frame</th><th>Files</th></tr></thead><tbody>
{{#members}}<tr><td><a href="{{link}}">{{name}}</a></td><td class="number">{{frame}}</td><td>{{#files}}<small>{{.}}</small>{{/files}}</td></tr>
{{/members}}</tbody></table>
{{#has_members_more}}<p class="note">And {{members_more}} more, which --json lists.</p>{{/has_members_more}}</details></div>
</section>
{{/groups}}
{{#has_groups_more}}<section><p>And {{groups_more}} smaller groups, which --json lists.</p></section>{{/has_groups_more}}
{{#has_builds}}<section><h2>Builds</h2><table>
<thead><tr><th>Build</th><th class="number">Matches</th><th class="number">Desynced</th><th class="number">Share</th></tr></thead><tbody>
{{#builds}}<tr><td>{{label}}</td><td class="number">{{times}}</td><td class="number">{{diverged}}</td><td class="number">{{share}}%</td></tr>
{{/builds}}</tbody></table><p class="note">A match counts for each build that played in it.
{{#has_builds_more}}There are {{builds_more}} more builds.{{/has_builds_more}}</p></section>{{/has_builds}}
{{#has_undecided}}<section><h2>Undecided matches</h2><table><tbody>
{{#undecided}}<tr><td>{{name}}</td><td>{{reason}}</td></tr>
{{/undecided}}</tbody></table>
{{#has_undecided_more}}<p class="note">And {{undecided_more}} more, which --json lists.</p>{{/has_undecided_more}}</section>{{/has_undecided}}
{{#has_unreadable}}<section><h2>Unreadable files</h2><table><tbody>
{{#unreadable}}<tr><td>{{file}}</td><td>{{reason}}</td></tr>
{{/unreadable}}</tbody></table>
{{#has_unreadable_more}}<p class="note">And {{unreadable_more}} more, which --json lists.</p>{{/has_unreadable_more}}</section>{{/has_unreadable}}
{{#has_ignored}}<section><details><summary>Files that are no recording or log</summary><ul>{{#ignored}}<li>{{.}}</li>{{/ignored}}
{{#has_ignored_more}}<li>And {{ignored_more}} more.</li>{{/has_ignored_more}}</ul></details></section>{{/has_ignored}}
<footer>Forkpoint {{version}}. Matches with one signature are one group.</footer>
)html";

}  // namespace forkpoint::analysis
