// Postgres takes the longest match at a place, and RE2 the first that it comes to: in "ab", `a|ab` finds "ab" for
// one and "a" for the other. They agree on a row of repeated characters, such as `(.*)-(\d+)`, and wherever
// the text leaves only one way to go on.

import { textReplacer } from "@casement/topology";
import { allTerms, type Branches, countGroups, type Term, writeRegex } from "./regex-tree.ts";

/** What can come next: the sources of characters, "$" for the end of the text, and `endOfMatch`. */
type Next = string[];
const endOfMatch = "";

/** Whether RE2, which prefers the first, could take it although the second is possible too. */
type Overlap = (first: Next, second: Next) => boolean;

export function findsSameMatch(branches: Branches, ignoreCase: boolean): boolean {
  const terms = allTerms(branches);
  // One lazy quantifier can make Postgres' whole match the shortest.
  if (terms.some(({ isLazy }) => isLazy)) return branches.length === 1 && terms.every(suitsLaziness);

  const bound = new Set(terms.filter(isChoice).flatMap((term) => allTerms([[term]])));
  const free = new Set(
    branches.length > 1 ? [] : terms.slice(terms.findLastIndex((term) => bound.has(term)) + 1),
  );
  const overlap = overlapTest(writeRegex(branches), ignoreCase);

  const areSettled = (all: Branches, after: Next): boolean =>
    all.every(
      (sequence, index) =>
        all.slice(index + 1).every((other) => excludeEachOther(sequence, other, after, overlap)) &&
        sequence.every(
          (term, at) => free.has(term) || isSettled(term, firstOf(sequence.slice(at + 1), after)),
        ),
    );
  const isSettled = (term: Term, after: Next): boolean => {
    const own = firstOf([term], []);
    if (term.min !== term.max && overlap(own, after)) return false;
    if (term.atom.kind !== "group") return true;
    const inner = term.atom.branches;
    // They also differ in what a group holds after an empty round, or from an earlier one.
    if (term.quantifier && inner.some((sequence) => firstOf(sequence, [endOfMatch]).some(isEnd)))
      return false;
    if (term.max > 1 && countGroups(inner) > 0) return false;
    return areSettled(inner, term.max > 1 ? [...own, ...after] : after);
  };
  return areSettled(branches, [endOfMatch]);
}

const isEnd = (next: string) => next === endOfMatch || next === "$";
const isOneCharacter = ({ atom, quantifier }: Term) => atom.kind === "character" && quantifier === "";

function suitsLaziness({ atom, quantifier, isLazy }: Term): boolean {
  if (atom.kind === "group") return quantifier === "" && atom.branches.length === 1;
  return isLazy || /^(?:\{\d+\})?$/.test(quantifier);
}

/** Alternatives of one length, as in `(jpg|png)`, leave no choice that matters. */
function isChoice({ atom, quantifier }: Term): boolean {
  if (atom.kind !== "group") return false;
  const [first = [], ...others] = atom.branches;
  const areEven = atom.branches.every(
    (terms) => terms.length === first.length && terms.every(isOneCharacter),
  );
  return quantifier !== "" || (others.length > 0 && !areEven);
}

function firstOf(sequence: Term[], after: Next): Next {
  let next = after;
  for (const { atom, min } of sequence.toReversed()) {
    const rest = next;
    if (atom.kind === "group") next = atom.branches.flatMap((terms) => firstOf(terms, rest));
    else if (atom.kind === "character" || atom.source === "$") next = [atom.source];
    next = [...new Set(min === 0 ? next.concat(rest) : next)];
  }
  return next;
}

function excludeEachOther(first: Term[], second: Term[], after: Next, overlap: Overlap): boolean {
  if (!overlap(firstOf(first, after), firstOf(second, after))) return true;
  const goOn = [first, second].every(([term]) => term && isOneCharacter(term));
  return goOn && excludeEachOther(first.slice(1), second.slice(1), after, overlap);
}

/** Tries ASCII, the pattern's own characters, and one of each other sort that a class can tell apart. */
function overlapTest(source: string, ignoreCase: boolean): Overlap {
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  const alphabet = [...new Set([...ascii, ...source, ..."éÉ中\u2003€"])];
  const known = new Map<string, bigint>();
  const bitsOf = (next: string): bigint => {
    if (isEnd(next)) return 1n;
    let bits = known.get(next);
    if (bits === undefined) {
      const remove = textReplacer(`(?s${ignoreCase ? "i" : ""})${next}`, "", true);
      bits = BigInt(`0b${alphabet.map((character) => Number(remove(character) === "")).join("")}0`);
      known.set(next, bits);
    }
    return bits;
  };
  const union = (all: Next) => all.reduce((bits, next) => bits | bitsOf(next), 0n);
  return (first, second) => first.includes(endOfMatch) || (union(first) & union(second)) !== 0n;
}
