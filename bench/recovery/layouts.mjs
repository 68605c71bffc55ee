// Writes a task's content as each format's files, in the format's own order, the main file first.

const DAY = 86_400_000;
export const SAVED_AT = Date.UTC(2026, 2, 20, 16, 40);
const dayOf = (daysAgo) => new Date(SAVED_AT - daysAgo * DAY).toISOString().slice(0, 10);
const TODAY = dayOf(0);

const each = (items, write) => items.map(write).join('\n');
const bullets = (texts, mark = '') => each(texts, (text) => `- ${mark}${text}`);
const section = (title, body, comment) =>
  `## ${title}\n${comment ? `<!-- ${comment} -->\n` : ''}${body || '_(none)_'}\n`;
const page = (...blocks) => blocks.join('\n');
const table = (columns, rows) =>
  each([columns, columns.map(() => '---'), ...rows], (cells) => `| ${cells.join(' | ')} |`);
const withReason = ({ text, reason }) => `${text} — ${reason}`;
const named = ({ name, pointer }) => `${name}: ${pointer}`;
const caveatOf = ({ caveat }) => section(caveat.title, caveat.text);
/** The open todos, the first with a sub-item. */
const todosOf = ({ todos, detail }, suffix = '') =>
  todos.map((text, index) => `${text}${suffix}${index ? '' : `\n  - ${detail}`}`);

/** Oldest first, five entries a day, ending today. */
const dated = (items, write) =>
  each(items, (item, index) => write(item, dayOf(Math.floor((items.length - 1 - index) / 5)), index + 1));

/** The task's history as working sessions, oldest first. The last holds the latest decisions. */
function sessionsOf({ older, latest, findings, progress }) {
  const count = Math.min(60, Math.ceil(progress.length / 12));
  const share = (items, index) =>
    items.slice(Math.floor((index * items.length) / count), Math.floor(((index + 1) * items.length) / count));
  return Array.from({ length: count }, (_, index) => ({
    day: dayOf(count - 1 - index),
    decisions: [...share(older, index), ...(index === count - 1 ? latest : [])],
    findings: share(findings, index),
    progress: share(progress, index),
  }));
}

function native(task) {
  const files = {
    'task_state.md': page(
      `# Task State\n\n**Last Updated:** ${TODAY} 16:40:00\n**Updated By:** Claude Code\n`,
      section('Goal', task.goal, 'One sentence that says what finished looks like.'),
      section('Status', 'active', 'active, paused, blocked or completed'),
      section('Active Todos', bullets(todosOf(task, ` (added: ${TODAY}, source: user)`), '[ ] ')),
      section('Current Phase', `Phase 2: ${task.phase}`),
      section('Next Action', task.next, 'A step that someone with no context could start on.'),
      section(
        'Completed Items',
        dated(task.done, (text, day) => `- [x] ${text} (completed: ${day})`),
      ),
      caveatOf(task),
      section('Open Questions'),
      section('Artifacts'),
    ),
    'snapshot.md': page(
      `# Snapshot: ${TODAY} 16:40\n`,
      section('Context', task.goal),
      section('Recent Progress', bullets(task.progress.slice(-3))),
      section('Current Focus', task.phase),
      section('Blockers', bullets(task.blockers)),
      section('Files Modified'),
      section('Next Session Should Know'),
    ),
    'decisions.md': page(
      '# Decisions\n\n<!-- Append only. Give each entry a date, a decision and its reason. -->\n',
      section('Invariants (pinned)', bullets(task.pinned.map(withReason))),
      dated(
        [...task.older, ...task.latest],
        ({ text, reason }, day) =>
          `## ${day}: ${text.slice(0, 40)}\n- **Decision:** ${text}\n- **Reason:** ${reason}\n- **Source:** user\n`,
      ),
    ),
    'utils.md': page(
      '# Resources\n',
      section(
        'Resource Registry',
        table(
          ['ID', 'Name', 'Type', 'Pointer', 'Sensitivity'],
          task.resources.map(({ name, pointer }, index) => [
            `R${index + 1}`,
            name,
            pointer.startsWith('http') ? 'web-page' : 'local-path',
            pointer,
            'internal',
          ]),
        ),
      ),
    ),
    'plan.md': page(
      '# Plan\n',
      section('Phase 1: Survey', '**Status:** complete'),
      section(`Phase 2: ${task.phase}`, '**Status:** in_progress'),
      section('Plan Registry', table(['File', 'Source Skill', 'Date', 'Status'], [])),
    ),
    'problems.md': `# Problems\n\n${each(task.failures, (text, index) => `## P${101 + index}: ${text}\n- **Status:** stale\n- **Signature:** exit ${index + 2}\n- **Scope:** env=local\n`)}`,
    'findings.md': `# Findings\n\n${bullets(task.findings)}\n`,
    'progress.md': `# Progress\n\n${dated(task.progress, (text, day) => `## ${day}: ${text}\n`)}`,
  };
  return Object.entries(files).map(([name, text]) => [`.task-state/main/${name}`, text]);
}

function amnesia(task) {
  let decisionNumber = 0;
  const numbered = ({ text, reason }) => `**D${++decisionNumber} — ${text}:** ${reason}`;
  const journal = ({ day, decisions, findings, progress }) =>
    `## ${day} — Session start\n\n### Decisions\n${bullets(decisions.map(numbered))}\n\n### Facts gathered\n${bullets(findings)}\n\n### Log\n${bullets(progress)}\n`;
  return Object.entries({
    'PROMPT.md': page(
      `# Brief\n\n<!-- Read this first after a reset, then PLAN.md. -->\n\n> **Goal:** ${task.goal}\n`,
      section('Key facts', bullets(task.resources.map(named)), 'Keep paths and versions exactly as they are.'),
      section('Decisions', bullets(task.pinned.map(withReason))),
      caveatOf(task),
      section('Commands', '- Test: `make check`'),
      section('Current state / next actions', page(`- Next: ${task.next}`, bullets(task.blockers, 'Blocker: '))),
    ),
    'PLAN.md': page(
      '# Plan\n\nLegend: `[ ]` open, `[~]` in progress, `[!]` blocked, `[x]` done\n',
      section('Steps', page(bullets(task.done, '[x] '), bullets([task.next, ...todosOf(task)], '[ ] '))),
    ),
    'HISTORY.md': `# History\n\n${each(sessionsOf(task), journal)}`,
  });
}

function ledger(task) {
  const list = (key, texts) => `${key}:${texts.length ? `\n${each(texts, (text) => `  - ${text}`)}` : ' []'}\n`;
  const fileOf = ({ day, decisions, findings, progress }, age) => [
    `thoughts/shared/handoffs/work/${day}_16-40_end-of-session.yaml`,
    page(
      `---\nsession: work\ndate: ${day}\nstatus: partial\noutcome: PARTIAL_PLUS\n---\n`,
      `goal: ${task.goal}\nnow: ${age ? task.done[age % task.done.length] : task.next}\ntest: make check\n`,
      list(
        'done_this_session',
        progress.map((text) => `task: ${text}\n    files: [src/app.js]`),
      ),
      list('blockers', age ? [] : task.blockers),
      list('decisions', decisions.map(withReason)),
      list('findings', findings),
      list('failed', task.failures.slice(-2)),
      list('next', age ? [] : todosOf(task).map((text) => text.replace('\n', ':\n  '))),
      age ? '' : list(task.caveat.title.toLowerCase().replace(/[ ']/g, '_'), [task.caveat.text]),
      list('resources', age ? [] : task.resources.map(named)),
    ),
  ];
  return sessionsOf(task).reverse().map(fileOf);
}

function planning(task) {
  const phase = (title, status, boxes) => `### ${title}\n${boxes}\n- **Status:** ${status}\n`;
  const half = Math.ceil(task.todos.length / 2);
  return Object.entries({
    'task_plan.md': page(
      '# Task Plan\n\n<!--\n  This file is your working memory. Read it again before each large decision,\n  and update it whenever a phase ends.\n-->\n',
      section('Goal', task.goal, 'One sentence that describes the end state.'),
      section('Current Phase', 'Phase 2'),
      '## Phases\n<!-- Three to seven phases. A status is pending, in_progress or complete. -->\n',
      phase('Phase 1: Survey', 'complete', bullets(task.done, '[x] ')),
      phase(`Phase 2: ${task.phase}`, 'in_progress', bullets([task.next, ...todosOf(task).slice(0, half)], '[ ] ')),
      phase('Phase 3: Delivery', 'pending', bullets(task.todos.slice(half), '[ ] ')),
      section('Blockers', bullets(task.blockers)),
      caveatOf(task),
      section(
        'Decisions Made',
        table(['Decision', 'Rationale'], [...task.older, ...task.latest].map(Object.values)),
        'Record each choice with its reason.',
      ),
      section(
        'Errors Encountered',
        table(
          ['Error', 'Attempt'],
          task.failures.map((text) => [text, 1]),
        ),
      ),
    ),
    'findings.md': page(
      '# Findings\n',
      section('Research Findings', bullets(task.findings), 'Write down what you learn as you learn it.'),
      section('Resources', bullets(task.resources.map(named))),
    ),
    'progress.md': `# Progress\n\n${each(sessionsOf(task), ({ day, progress }) => section(`Session ${day}`, bullets(progress)))}`,
  });
}

const handoff = (task) => [
  [
    '.task-handoffs/work.md',
    page(
      '---\nbranch: main\n---\n\n# Handoff\n\n<!-- Check this against the repository before you rely on it. -->\n',
      section('Intended outcome', task.goal),
      section('Next action', task.next),
      section('Completed steps', bullets(task.done)),
      section('Remaining steps', bullets(todosOf(task))),
      section('Blockers', bullets(task.blockers)),
      caveatOf(task),
      section('Locked decisions', bullets(task.pinned.map(withReason))),
      // The handoff command writes the newest first.
      section('Other decisions', bullets([...task.older, ...task.latest].reverse().map(withReason))),
      section('Observations', bullets(task.findings)),
      section('Failed routes', bullets(task.failures)),
      section('Test command', '`make check`'),
      section('Canonical sources', bullets(task.resources.map(named))),
    ),
  ],
];

export const LAYOUTS = {
  native: { canPin: true, filesOf: native },
  amnesia: { canPin: true, filesOf: amnesia },
  ledger: { canPin: false, filesOf: ledger },
  'planning-with-files': { canPin: false, filesOf: planning },
  handoff: { canPin: true, filesOf: handoff },
};
