import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export default (_environment, { mode }) => ({
  mode,
  context: here("."),
  entry: "./www/site/bundle.ts",
  experiments: { outputModule: true },
  output: {
    path: here("dist/site"),
    // A fixed name, for pages that import it.
    filename: "terrasketch.js",
    chunkFilename: "[contenthash:8].js",
    library: { type: "module" },
    clean: true,
  },
  devtool: mode === "development" && "source-map",
  resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
  module: {
    rules: [
      // tsc checks the types, once, when it writes the package.
      { test: /\.ts$/, loader: "ts-loader", options: { transpileOnly: true } },
      mode === "production" && { test: /\.ts$/, loader: here("scripts/shorten-strings.js") },
    ],
  },
  // The benchmark holds the download to its own limits.
  performance: false,
  stats: "errors-warnings",
  infrastructureLogging: { level: "warn" },
  devServer: {
    host: "localhost",
    port: process.env.PORT ?? "auto",
    static: here("www/site/static"),
    hot: false,
    // These make the page cross-origin isolated, which threads need.
    headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
  },
});
