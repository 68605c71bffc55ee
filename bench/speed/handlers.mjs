// Which of the handlers in a settings file a harness runs for one event.

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Bare words match exactly. Anything else is a regular expression. */
function isMatch(matcher, names) {
  if (!matcher || matcher === '*' || !names.length) return true;
  const pattern = new RegExp(/^[\w|]+$/.test(matcher) ? `^(?:${matcher})$` : matcher);
  return names.some((name) => pattern.test(name));
}

/** Claude Code's `if` is a permission rule, such as `Bash(git *)`, and holds only for a tool call. */
function meetsRule(rule, { tool_name: name, tool_input: input = {} }) {
  const [, tool, glob = '*'] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule);
  const pattern = new RegExp(`^${glob.replace(/:\*$/, '*').split(/\*+/).map(escaped).join('.*')}$`, 's');
  const subjects = input.command?.split(/\s*(?:&&|\|\|?|;)\s*/) ?? [input.file_path ?? ''];
  return tool === name && subjects.some((subject) => pattern.test(subject));
}

/** `names` are what a matcher is tried on: a tool's names, or the source of a start. One command runs once. */
export function handlersFor(hooks, event, names, fields) {
  const handlers = (hooks[event] ?? [])
    .filter(({ matcher }) => isMatch(matcher, names))
    .flatMap((group) => group.hooks ?? [group])
    .map((handler) => ({ ...handler, command: handler.command ?? handler.bash }))
    .filter((handler) => !handler.if || meetsRule(handler.if, fields));
  return [...new Map(handlers.map((handler) => [JSON.stringify([handler.command, handler.args]), handler])).values()];
}
