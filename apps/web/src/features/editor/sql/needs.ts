import { activeOptions, nodeDefinitions, pathMatches, type TopologyNode } from "@casement/topology";

/** What the runner has. Each is undefined until it has answered. */
interface Stock {
  files?: { path: string }[];
  connections?: { name: string; kind: string }[];
}

export interface Need {
  node: string;
  message: string;
  remedy: string;
}

/** The files and connections that the nodes name and the runner lacks. The SQL is right all the same. */
export function needsOf(nodes: readonly TopologyNode[], { files, connections }: Stock): Need[] {
  return nodes.flatMap(({ id, type, config }) =>
    activeOptions(nodeDefinitions[type].options, config).flatMap((option): Need[] => {
      const value = option.control === "text" ? (config[option.name] ?? option.default) : undefined;
      // What a parameter stands for is known only in the editor.
      if (option.control !== "text" || typeof value !== "string" || value.includes("${")) return [];
      const isRead = ({ path }: { path: string }) =>
        pathMatches(value, path) || pathMatches(`${value}/**`, path);
      if (option.lookup === "file" && files && !files.some(isRead)) {
        const remedy = `Go on to the canvas, select ${id} and press Upload.`;
        return [{ node: id, message: `The runner has no file "${value}" yet.`, remedy }];
      }
      if (
        option.lookup === "connection" &&
        connections?.every(({ name, kind }) => name !== value || kind !== config.connector)
      ) {
        const remedy = `Go on to the canvas, select ${id} and press Add a connection.`;
        return [
          { node: id, message: `The runner has no ${config.connector} connection "${value}" yet.`, remedy },
        ];
      }
      return [];
    }),
  );
}
