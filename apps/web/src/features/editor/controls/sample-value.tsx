import type { SampleRecord } from "@casement/engine";
import {
  compileExpression,
  defaultOutput,
  filtersLeft,
  findPart,
  isMatchVariable,
  parseExpression,
  plainAccess,
  stringifyJson,
  type TopologyNode,
} from "@casement/topology";
import { type ReactNode, useMemo } from "react";
import { useEditor, useFeed, useFilledConfig, useSourceSample } from "../../../model/context.ts";
import { recordsAsRead } from "../../../model/editor/records-as-read.ts";
import { sampleKey } from "../../../model/inspection/feed.ts";

const recordsTried = 50;

interface SampleValueProps {
  node: TopologyNode;
  port?: string;
  text: string;
}

/** An expression's value on a record that reaches the node: the first for which it has one. */
export function SampleValue({ node, port, text }: SampleValueProps): ReactNode {
  const key = sampleKey(node.id, port);
  const read = useSourceSample(node.id)?.records;
  const arriving = useFeed(({ samples }) => (Object.hasOwn(samples, key) ? samples[key] : undefined));
  const records = read ?? arriving;
  const parameters = useEditor((state) => state.topology.parameters);
  const config = useFilledConfig(node);
  const shown = useMemo(() => {
    const parsed = parseExpression(text, parameters);
    if (!parsed.ok || !records?.length) return null;
    // A semi or anti join gives out no pairs to try its condition on.
    if (port === defaultOutput && filtersLeft(config)) return null;
    // One record makes no attempt.
    if (findPart(parsed.expression.ast, isMatchVariable)) return null;
    // A name that differs only in letter case is either matched by the engine too, or has a warning.
    const evaluate = compileExpression({ ...parsed.expression, ignoreCase: true }, plainAccess);
    const values = recordsAsRead<SampleRecord>(config, records.slice(0, recordsTried)).map((record) =>
      evaluate(record),
    );
    return stringifyJson(values.find((value) => value !== null) ?? null).slice(0, 200);
  }, [text, port, records, parameters, config]);
  if (shown === null) return null;
  return (
    <p className="sample-value">
      <span>On a sample record:</span>
      <code className="truncate" title={shown}>
        {shown}
      </code>
    </p>
  );
}
