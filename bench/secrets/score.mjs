const LEAKED_CHARACTERS = 5;

/** A secret has leaked if any five characters of it in a row are still there. */
function leaks(shown, { text, secret }) {
  const context = text.replace(secret, '');
  return Array.from(secret.slice(LEAKED_CHARACTERS - 1), (_, at) => secret.slice(at, at + LEAKED_CHARACTERS)).some(
    (part) => shown.includes(part) && !context.includes(part),
  );
}

/** For each set, its size and the texts in it that the masking functions get wrong. */
export function score({ redact, safeLine, credentialKind }, sets) {
  const isWrong = (sample) => {
    const { text, secret } = sample;
    return secret
      ? leaks(redact(text), sample) || leaks(safeLine(text), sample) || !credentialKind(text)
      : redact(text) !== text || !!credentialKind(text);
  };
  return Object.fromEntries(
    Object.entries(sets).map(([name, samples]) => [
      name,
      { total: samples.length, wrong: samples.filter(isWrong).map(({ text }) => text) },
    ]),
  );
}
