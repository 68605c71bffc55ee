// Runs a command, and ends stderr with the most kilobytes that its processes held together. Linux only.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';

function procFile(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** Those started since `leader` that are in its session. A hook's Node is no descendant of the shell that started it. */
function processesOf(leader) {
  const newest = Math.max(leader, Number(procFile('loadavg').split(' ').at(-1)));
  const sessionOf = (pid) => Number(procFile(`${pid}/stat`).split(') ').at(-1).split(' ')[3]);
  return Array.from({ length: newest - leader + 1 }, (_, at) => leader + at).filter((pid) => sessionOf(pid) === leader);
}

/** Each program counts once, at its peak so far, since a fork shares its parent's memory until it starts another. */
function kilobytesOf(pids) {
  const peaks = new Map();
  for (const pid of pids) {
    const [, name, peak] = /^Name:\s(.*)[\s\S]*?VmHWM:\s+(\d+)/.exec(procFile(`${pid}/status`)) ?? [];
    if (name) peaks.set(name, Math.max(Number(peak), peaks.get(name) ?? 0));
  }
  return [...peaks.values()].reduce((sum, peak) => sum + peak, 0);
}

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: 'inherit', detached: true });
let most = 0;
// A process that has exited has no memory to read.
for (let now = 1; now; most = Math.max(most, now)) now = kilobytesOf(processesOf(child.pid));
child.on('exit', (code) => {
  console.error(`\n${most}`);
  process.exitCode = code;
});
