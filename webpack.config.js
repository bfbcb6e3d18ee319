import { fileURLToPath } from "node:url";
import HtmlWebpackPlugin from "html-webpack-plugin";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export default (_environment, { mode }) => ({
  mode,
  context: here("."),
  entry: "./www/studio/element.ts",
  output: { path: here("dist/site"), filename: "[name].[contenthash:8].js", clean: true },
  devtool: mode === "development" && "source-map",
  resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
  module: {
    // tsc checks the types, once, when it writes the package.
    rules: [{ test: /\.ts$/, loader: "ts-loader", options: { transpileOnly: true } }],
  },
  plugins: [new HtmlWebpackPlugin({ template: "www/studio/index.html" })],
  // The benchmark holds the download to its own limits.
  performance: false,
  stats: "errors-warnings",
  infrastructureLogging: { level: "warn" },
  devServer: { host: "localhost", port: process.env.PORT ?? "auto", static: false, hot: false },
});
