import { Refusal } from "../../model/refusal.ts";

const nowhere = -1;

/** Refuses the expression that is being translated. The nearest `locating` around it says where that is. */
export function refuse(cause: string, remedy: string): never {
  throw new Refusal(nowhere, cause, remedy);
}

export function locating<T>(location: number | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal) || error.location !== nowhere) throw error;
    throw new Refusal(location ?? 0, error.message, error.remedy);
  }
}
