// Joins the command's modules into a few files in dist/bin/, since Node takes longer to load them one by one than most
// commands take to compute. The library is not bundled.
import { build } from "vite";

await build({
  configFile: false,
  logLevel: "warn",
  // The libraries that most commands load. The others stay in node_modules.
  ssr: {
    noExternal: [
      "commander",
      "d3-array",
      "d3-dsv",
      "fastest-levenshtein",
      "internmap",
      "ml-matrix",
      "munkres",
      "odex",
      "yaml",
      "zod",
    ],
  },
  build: {
    ssr: true,
    target: "node20",
    outDir: "dist/bin",
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      // All but the first are started by their file names, as neighbours of the module that starts them.
      input: {
        committee: "dist/commands/cli/main.js",
        worker: "dist/commands/sweep/worker.js",
        "slurm-task": "dist/commands/sweep/slurm-task.js",
        "batch-worker": "dist/verification/runs/batch-worker.js",
        "solutions-worker": "dist/verification/runs/solutions-worker.js",
        "theory-worker": "dist/commands/reproduction/theory-worker.js",
      },
      output: {
        chunkFileNames: "[name]-[hash].js",
        comments: { legal: true, annotation: false, jsdoc: false },
        // Most commands need most of these, which would otherwise be forty files.
        codeSplitting: {
          groups: [{ name: "theory", test: /dist[\\/]theory[\\/](activations|model|online|rule)[\\/]/ }],
        },
      },
    },
  },
});
