/** A part of the SQL, in UTF-16 units. `to` is exclusive. */
export interface TextRange {
  from: number;
  to: number;
}

/** Takes something that is worth saying, and doesn't stop the drawing. */
export type Remark = (location: number, message: string, remedy: string) => void;
