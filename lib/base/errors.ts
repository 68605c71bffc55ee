/** An expected failure. The message names the cause and, where there is one, the fix. */
export class Refusal extends Error {}

/** The command line was wrong, so the usage is worth showing. */
export class Misuse extends Refusal {}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
