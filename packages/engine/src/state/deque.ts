/** A queue whose items keep their number: the first that was ever pushed is 0. */
export class Deque<Item> {
  /** The number of the oldest item that is kept. */
  first = 0;
  /** The number that the next item gets. */
  next = 0;
  private items = new Array<Item | undefined>(16).fill(undefined);

  get size(): number {
    return this.next - this.first;
  }

  /** Undefined for an item that has been shifted out. */
  at(number: number): Item | undefined {
    return number >= this.first && number < this.next
      ? this.items[number & (this.items.length - 1)]
      : undefined;
  }

  push(item: Item): number {
    if (this.size === this.items.length) this.grow();
    this.items[this.next & (this.items.length - 1)] = item;
    return this.next++;
  }

  /** The queue must not be empty. */
  shift(): Item {
    const index = this.first++ & (this.items.length - 1);
    const item = this.items[index] as Item;
    this.items[index] = undefined;
    return item;
  }

  /** Oldest first. */
  toArray(): Item[] {
    return Array.from({ length: this.size }, (_, index) => this.at(this.first + index) as Item);
  }

  private grow(): void {
    const larger = new Array<Item | undefined>(this.items.length * 2).fill(undefined);
    for (let number = this.first; number < this.next; number++) {
      larger[number & (larger.length - 1)] = this.at(number);
    }
    this.items = larger;
  }
}
