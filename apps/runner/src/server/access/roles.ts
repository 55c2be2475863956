/** Each may do all that those before it may. */
export const roles = ["viewer", "editor", "admin"] as const;
export type Role = (typeof roles)[number];

export interface User {
  name: string;
  role: Role;
  /** The provider's id of a person who signed in there. */
  subject?: string;
}

export function hasRole({ role }: User, needed: Role): boolean {
  return roles.indexOf(role) >= roles.indexOf(needed);
}

export function roleNamed(name: string | undefined): Role | undefined {
  return roles.find((role) => role === name);
}
