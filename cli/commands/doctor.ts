import { join } from 'node:path';
import { tooOld } from '../../installers/compatibility.ts';
import { installationsOf, runtimeProblems } from '../../installers/diagnosis.ts';
import { INSTALLERS } from '../../installers/index.ts';
import type { Installer } from '../../installers/installer.ts';
import { Target } from '../../installers/target.ts';
import { findVersion, isHarnessPresent } from '../../installers/version.ts';
import { age, DAY } from '../../lib/base/dates.ts';
import { count, printable, someOf } from '../../lib/base/plain.ts';
import { awakeSelection } from '../../lib/drift/awake.ts';
import { refusedInclude } from '../../lib/git/config.ts';
import type { Moment } from '../../lib/harness/harness.ts';
import { type Config, isSwitchedOff, loadConfig } from '../../lib/home/config.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { safeClip, safeLine } from '../../lib/secrets/redact.ts';
import { type Activity, type ActivityKind, lastActivity } from '../../lib/session/activity.ts';
import { callerProject, callerSession } from '../../lib/session/caller.ts';
import { isOpen } from '../../lib/task/task.ts';
import type { Command } from '../support/command.ts';
import { tilde } from '../support/tilde.ts';

type Seen = Activity & { moment: Moment };

/** One block of the report. */
interface Section {
  heading: string;
  details: string[];
  problems: string[];
}

function harnessReport(installer: Installer, cwd: string) {
  const target = new Target(installer);
  const { name, title } = target.harness;
  const newestFirst = (kind: ActivityKind): Seen[] =>
    [...new Set(target.harness.hooks.map(({ moment }) => moment))]
      .flatMap((moment) => [lastActivity(name, moment, kind) ?? []].flat().map((seen) => ({ ...seen, moment })))
      .sort((a, b) => b.at - a.at);
  const version = findVersion(target);
  const installations = installationsOf(installer, cwd, version);
  return {
    harness: name,
    title,
    present: isHarnessPresent(target),
    version,
    minimumVersion: installer.releases.minimum,
    versionWarning: tooOld(target, version)?.warning,
    installed: installations.length > 0,
    trusted: installations.some(({ trusted }) => trusted),
    installations,
    fired: newestFirst('fired'),
    lastSent: newestFirst('sent')[0],
    lastError: newestFirst('failed')[0],
  };
}

const occasion = ({ at, moment, cwd }: Seen): string => `${age(at)} (${moment}, in ${safeLine(cwd)})`;

function harnessSection(report: ReturnType<typeof harnessReport>, showSent: boolean): Section {
  const { harness, title, present, installed, trusted, installations, fired, lastSent, lastError } = report;
  if (!installed) {
    const remedy = report.versionWarning ? '' : `. Run: ${ownCommand()} install --${harness}`;
    const state = present ? `not installed${remedy}` : 'not found on this machine';
    return { heading: `${title}: ${state}`, details: [report.versionWarning ?? []].flat(), problems: [] };
  }
  const firing = fired[0] ? `last fired ${age(fired[0].at)}` : 'never seen firing';
  const details = [
    `Version: ${report.version ?? 'not found'} (minimum ${report.minimumVersion})`,
    `Settings: ${installations.map(({ settingsFile }) => settingsFile).join(', ')}`,
    ...installations.flatMap(({ notes }) => notes),
  ];
  const problems = [...new Set(installations.flatMap((installation) => installation.problems))];
  if (fired.length) details.push(`Fired: ${fired.map(({ moment, at }) => `${moment} ${age(at)}`).join(', ')}`);
  if (lastSent?.text) {
    const sent = `Sent ${count(lastSent.text.length, 'character')} ${occasion(lastSent)}`;
    const lines = printable(lastSent.text).split('\n');
    if (showSent) details.push(`${sent}:`, ...lines.map((line) => `| ${line}`));
    else details.push(`${sent}. Read them: --sent`);
  }
  if (lastError) {
    const line = `A hook failed ${occasion(lastError)}: ${safeClip(lastError.text ?? '', 300)}`;
    (Date.now() - lastError.at < DAY ? problems : details).push(line);
  }
  const trust = installations.every((each) => each.trusted) ? 'trusted' : trusted ? 'partly blocked' : 'blocked';
  return { heading: `${title}: installed, ${trust}, ${firing}`, details, problems };
}

async function folderReport() {
  const project = callerProject();
  if (!project.refs.length) return { tasks: [] };
  const { task: restored, dormant } = await awakeSelection(project, callerSession(project));
  const tasks = allTasks(project).map((task) => {
    // Files are read on demand, and only then known to be unreadable.
    task.details();
    const unreadable = [...task.notes.unreadable].map(([file, cause]) => `${join(task.folder, file)} ${cause}`);
    const { name, format, status } = task;
    return { name, format: format.name, status, open: isOpen(task), dormant: !!dormant?.has(task.id), unreadable };
  });
  return { root: project.root, tasks, restores: restored && isOpen(restored) ? restored.name : undefined };
}

function withoutNotes({ unsavedWork, withoutTask }: Config): string {
  if (withoutTask && unsavedWork)
    return 'What you said still comes back: as a recap after a compaction, and through a pointer after a clear, a quit or a crash.';
  return `Nothing that you said comes back, since "${withoutTask ? 'unsavedWork' : 'withoutTask'}" is off.`;
}

function folderSection({ root, tasks, restores }: Awaited<ReturnType<typeof folderReport>>, config: Config): Section {
  const own = ownCommand();
  const noTask = [withoutNotes(config), `To keep notes, start a task: ${own} init --goal "..."`];
  if (!root) return { heading: 'This folder: no task', details: noTask, problems: [] };
  const open = tasks.filter((task) => task.open);
  const outcome = restores
    ? [`A new session gets "${safeLine(restores)}". See it: ${own} restore`]
    : open.some(({ dormant }) => !dormant)
      ? [`Several are open, so a new session gets a list. Choose: ${own} use NAME`]
      : open.length
        ? [`Nobody has saved for a long time, so a new session gets one line. Bring it back: ${own} use NAME`]
        : ['None is open.', ...noTask];
  const names = tasks.map(({ name, status, dormant }) => `${safeLine(name)} (${dormant ? 'dormant' : status})`);
  return {
    heading: `This folder: ${count(tasks.length, 'task')} in ${safeLine(root)}`,
    details: [someOf(names, 6), ...outcome],
    problems: tasks.flatMap(({ unreadable }) => unreadable.map(safeLine)),
  };
}

function gitProblems(): string[] {
  const { worktree } = callerProject();
  const file = worktree && refusedInclude(worktree);
  return file
    ? [
        `Changes are Unknown here, since this repository's git config includes ${safeLine(file)}. If that file is yours, move it to ~/.config/git/.`,
      ]
    : [];
}

const sectionLines = ({ heading, details, problems }: Section): string[] => [
  heading,
  ...problems.map((problem) => `  ! ${problem}`),
  ...details.map((detail) => `  ${detail}`),
];

export const command: Command = {
  flags: { sent: { help: 'also print the text that each agent was last sent' } },
  examples: ['carryover doctor', 'carryover doctor --sent'],
  async run(args) {
    const harnesses = INSTALLERS.map((installer) => harnessReport(installer, process.cwd()));
    const folder = await folderReport();
    const { config, faults } = loadConfig();
    const installed = harnesses.filter((report) => report.installed);
    const general = [
      ...(installed.length ? runtimeProblems() : [`No hooks are installed. Run: ${ownCommand()} install`]),
      ...(isSwitchedOff() ? ['CARRYOVER=off is set, which silences every hook. Unset it.'] : []),
      ...faults,
      ...gitProblems(),
    ];
    const sections = [
      ...harnesses.map((report) => harnessSection(report, args.has('sent'))),
      folderSection(folder, config),
    ];
    if (general.length) sections.unshift({ heading: 'Setup', details: [], problems: general });
    const problems = sections.flatMap((section) => section.problems);
    const unseen = installed.filter(({ fired }) => !fired.length).map(({ title }) => title);
    const verdict = problems.length
      ? `${count(problems.length, 'problem')}, marked ! below.`
      : unseen.length
        ? `No problem found, but unproven for ${unseen.join(', ')}: hooks show up here once a new session has sent a prompt.`
        : 'No problem found.';
    return {
      text: [verdict, '', ...sections.flatMap(sectionLines)].map(tilde).join('\n'),
      json: { problems, harnesses, folder },
      exitCode: problems.length ? 1 : 0,
    };
  },
};
