// Arithmetic on decimals of up to 15 digits, with no allocation. Such a decimal is a whole number of units over a
// power of ten, both exact in a double, and their quotient is the one double whose shortest text is that decimal.
// Each operation gives NaN where an operand or the result is too long, and its caller takes the slow way.

const MOST_UNITS = 1e15;
/** The highest power of ten that is exact in a double. */
const MOST_POWER = 1e22;

/** The lowest power of ten, from `least` on, that makes the number whole. */
function powerOf(value: number, least: number): number {
  for (let power = least; power <= MOST_POWER; power *= 10) {
    const units = unitsOf(value, power);
    if (units / power === value) return power;
    if (Number.isNaN(units)) break;
  }
  return Number.NaN;
}

function unitsOf(value: number, power: number): number {
  return short(Math.floor(value * power + 0.5));
}

function short(units: number): number {
  return Math.abs(units) < MOST_UNITS ? units : Number.NaN;
}

function commonPower(a: number, b: number): number {
  return powerOf(a, powerOf(b, 1));
}

function areWhole(a: number, b: number): boolean {
  return Number.isSafeInteger(a) && Number.isSafeInteger(b);
}

function safe(whole: number): number {
  return Math.abs(whole) <= Number.MAX_SAFE_INTEGER ? whole : Number.NaN;
}

export function shortSum(a: number, b: number): number {
  if (areWhole(a, b)) return safe(a + b);
  // Most fractions that are added up are money, and that needs no search for the power.
  const centsOfA = unitsOf(a, 100);
  const centsOfB = unitsOf(b, 100);
  const cents = centsOfA + centsOfB;
  if (centsOfA / 100 === a && centsOfB / 100 === b && Math.abs(cents) < MOST_UNITS) return cents / 100;
  const power = commonPower(a, b);
  return short(unitsOf(a, power) + unitsOf(b, power)) / power;
}

export function shortProduct(a: number, b: number): number {
  if (areWhole(a, b)) return safe(a * b);
  const powerOfA = powerOf(a, 1);
  const powerOfB = powerOf(b, 1);
  const power = powerOfA * powerOfB;
  return power <= MOST_POWER ? short(unitsOf(a, powerOfA) * unitsOf(b, powerOfB)) / power : Number.NaN;
}

export function shortRemainder(a: number, b: number): number {
  if (areWhole(a, b)) return a % b;
  const power = commonPower(a, b);
  return (unitsOf(a, power) % unitsOf(b, power)) / power;
}

/** The double nearest to the true quotient: 0.3 / 0.1 is 3 / 1. */
export function shortQuotient(a: number, b: number): number {
  if (areWhole(a, b)) return a / b;
  const power = commonPower(a, b);
  return unitsOf(a, power) / unitsOf(b, power);
}

/** Rounds to a multiple of 1 / `power`, a half away from zero. Only the result and the half need to be short. */
export function shortRounded(value: number, power: number): number {
  const size = Math.abs(value);
  const below = Math.floor(size * power);
  const half = short(below * 10 + 5) / (power * 10);
  if (Number.isNaN(half)) return half;
  const rounded = (size < half ? below : below + 1) / power;
  return value < 0 ? 0 - rounded : rounded;
}
