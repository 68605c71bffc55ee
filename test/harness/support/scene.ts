import { installed } from '../../support/hooks.ts';

export const DIGEST = "carryover: the saved state of this project's task";
export const POINTER = 'carryover: there is earlier work here';
export const RECAP = 'carryover: a recap of';
export const REMINDER = 'carryover: the task notes are behind the code';
export const LOOK = { shell: 'ls' };
/** They differ, since a harness may end a turn that repeats itself. */
export const looks = (length) => Array.from({ length }, (_, index) => ({ shell: `echo look ${index}` }));
export const COMMAND = '~/.local/share/carryover/carryover';

/** All three harnesses installed together, in a home that no sandbox may write. */
export const scene = (options = {}) => installed({ parent: '/var/tmp', ...options });

export const occurrences = (text, part) => text.split(part).length - 1;
export const turns = (requests) => requests.filter(({ kind }) => kind === 'turn').map(({ text }) => text);
export const edit = (path, content = 'changed\n') => ({ write: { path, content } });

/** Runs a turn with one tool call. Gives the first request that must hold what is due: on Grok, the one after the call. */
export async function nextRequest(name, agent, prompt = 'Go on.') {
  return turns(await agent.prompt(prompt, { tools: [LOOK] }))[name === 'grok' ? 1 : 0];
}

/** The last digest in a request, so that a test cannot be satisfied by the rest of the conversation. */
export const digestIn = (text) =>
  text.includes(DIGEST) ? text.slice(text.lastIndexOf(DIGEST)).split('</carryover-notes>')[0] : '';
