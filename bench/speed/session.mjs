// Plays a harness: does what the agent would, writes the transcript, and fires the hooks of a settings file.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRANSLATED } from '../../test/support/gemini-copilot.mjs';
import { hookInput, SETTINGS } from '../../test/support/payloads.mjs';
import { DIALECTS } from './dialects.mjs';
import { handlersFor } from './handlers.mjs';
import { sourceFile } from './projects.mjs';
import { startTranscript } from './transcript.mjs';

const RESULT = 'src/part-1/file-60.js:1:export const value = 60;\n'.repeat(42);
const FAILURE = `Exit code 1\nAssertionError: expected 1250 to equal 1249\n${RESULT}`;
const TOKENS = { atStart: 25_000, aStep: 700 };

export const hooksIn = (settingsFile) => JSON.parse(readFileSync(settingsFile, 'utf8')).hooks ?? {};

export class Session {
  id = randomUUID();
  tokens = TOKENS.atStart;

  constructor({ box, meter, harness, cwd, hooks = hooksIn(join(box.home, SETTINGS[harness])) }) {
    Object.assign(this, { box, meter, harness, cwd, hooks, dialect: DIALECTS[harness] });
    const folder = join(box.base, 'transcripts', this.id);
    mkdirSync(folder, { recursive: true });
    // Where Grok states its window.
    writeFileSync(join(folder, 'signals.json'), '{"contextWindowTokens":200000}');
    this.transcript = join(folder, 'transcript.jsonl');
    this.append = startTranscript(harness, this.transcript, this.id, cwd);
  }

  fire(events) {
    const { harness, cwd, id: session, transcript, dialect } = this;
    for (const { event, aliases = [], ...fields } of events) {
      const names = [fields.tool_name ?? fields.source ?? fields.trigger ?? fields.reason, ...aliases].filter(Boolean);
      const ownName = TRANSLATED[harness]?.events[event] ?? event;
      const handlers = handlersFor(this.hooks, ownName, names, fields);
      if (!handlers.length) continue;
      const { input, env } = hookInput({
        harness,
        event,
        cwd,
        session,
        transcript,
        ...dialect.turnFields,
        ...fields,
      });
      const calls = handlers.map(({ command, args, async }) => ({
        argv: args ? [command, ...args] : [dialect.shell, '-c', command],
        isAsync: async,
        // A harness carries on whatever a hook exits with.
        codes: [0, 1, 2],
        cwd,
        input,
        env: { ...env, ...(dialect.projectVariable && { [dialect.projectVariable]: cwd }) },
      }));
      this.meter.run(ownName, calls, dialect.isSequential);
    }
  }

  /** What to run for a command in the agent's own shell. */
  inShell(command) {
    const { cwd, id, dialect } = this;
    return { argv: ['sh', '-c', command], cwd, env: dialect.sessionVariable && { [dialect.sessionVariable]: id } };
  }

  record(step) {
    this.tokens += TOKENS.aStep;
    this.append({ id: randomUUID(), tokens: this.tokens, ...step });
  }

  launch() {
    this.fire(this.dialect.launch);
  }

  prompt(request) {
    this.fire(this.dialect.prompt(request));
    this.record({ request });
  }

  /** `perform` is what a shell command really does, between the events before and after it. */
  call({ kind, id = randomUUID(), file = 0, command = 'npm test', perform, output }) {
    const { tools, beforeRequest, beforeTool, afterTools } = this.dialect;
    const failed = kind === 'failure';
    output ??= failed ? FAILURE : RESULT;
    const path = sourceFile(this.cwd, file);
    const change = `export const step_${id.replaceAll('-', '')} = 1;\n`;
    const call = { ...(tools[kind] ?? tools.shell)({ kind, path, change, command, output }), tool_use_id: id };
    const { tool_name, tool_input, aliases } = call;
    this.fire([...beforeRequest, { event: beforeTool, tool_name, tool_input, aliases }]);
    perform?.();
    if (kind === 'edit') appendFileSync(path, change);
    const deed = kind === 'edit' ? { edit: path } : { command: tool_input.command ?? tool_name };
    this.record({ ...deed, id, call, output, failed });
    this.fire([call, { event: afterTools, tool_calls: [call] }]);
  }

  stop(reply) {
    this.fire(this.dialect.beforeRequest);
    this.record({ reply });
    this.fire(this.dialect.stop(reply));
  }

  beginCompaction() {
    this.fire(this.dialect.beforeCompaction);
  }

  endCompaction() {
    this.tokens = TOKENS.atStart;
    this.record({ isCompaction: true });
    this.fire(this.dialect.afterCompaction);
  }

  /** Gives the session that follows. */
  clear() {
    this.fire(this.dialect.beforeClear);
    const next = new Session(this);
    next.fire(this.dialect.afterClear);
    return next;
  }

  quit() {
    this.fire(this.dialect.quit);
  }
}
