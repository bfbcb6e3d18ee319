// What the view draws, read back from its pixels.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import { decode, encode } from "fast-png";
import { init, Project, palette } from "terrasketch";
import { startCheapBrowser } from "./cheap.js";
import { difference, pictureOf, viewOf } from "./view.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());
const showing = (panels) => ({ attributes: { size: 33, panels }, drawing: "asked" });
const studio = await browser.open({ viewport: { width: 480, height: 360 }, ...showing("view") });
const { page } = studio;
const view = viewOf(studio);
await studio.idle();

beforeEach(() =>
  view.run((view) => {
    view.tint = undefined;
    view.trace = undefined;
    view.adjust({ mode: "landscape", clouds: 0, quality: "fast", sun: { altitude: 27, azimuth: 255 } });
    view.setCamera("orbit");
  }),
);

const hill = (x, y, radius, height) => ({ operation: "hill", parameters: { x, y, radius, height } });
const noise = (parameters) => ({ operation: "noise", parameters });
const PLAIN = { size: 129, extent: 2000, seaLevel: -1000 };
const brightness = ([red, green, blue]) => (red + green + blue) / 3;

function assertColor(actual, expected, tolerance, what) {
  const isNear = actual.every((channel, index) => Math.abs(channel - expected[index]) <= tolerance);
  assert.ok(isNear, `${what}: ${actual} is not ${expected}`);
}

/** The bounds of the heights stay wide after an undo, which moves a few edges by a fraction of a pixel. */
function assertSame(first, second) {
  const share = difference(first, second);
  assert.ok(share < 0.001, `${share} of the picture differs`);
}

test("north is up in the top view, east is right, and a peak is drawn over its foot", async () => {
  await view.show(PLAIN, hill(1500, 400, 300, 500));
  await studio.press("Top view");
  await view.run((view) => view.adjust({ mode: "elevation", palette: "grey" }));
  const { at, width, height } = await view.picture();
  const corner = await view.locate(0, 0);
  const opposite = await view.locate(2000, 2000);
  const side = opposite.x - corner.x;
  assert.ok(side > 0.8 * Math.min(width, height) && Math.abs(opposite.y - corner.y - side) < 0.01);
  const share = (east, south) => brightness(at({ x: corner.x + east * side, y: corner.y + south * side }));
  assert.ok(share(0.75, 0.2) > 245);
  assert.deepEqual([share(0.25, 0.2), share(0.75, 0.8), share(0.2, 0.75)], [0, 0, 0]);
});

test("a peak's shadow falls away from the sun, as far as the sun's height says", async () => {
  await view.show({ ...PLAIN, theme: "clay" }, hill(1000, 1000, 200, 300));
  await studio.press("Top view");
  for (const [azimuth, altitude, east, south] of [
    [90, 25, -1, 0],
    [0, 25, 0, 1],
    [225, 30, Math.SQRT1_2, -Math.SQRT1_2],
  ]) {
    await view.run((view, sun) => view.adjust({ sun }), { azimuth, altitude });
    const { at } = await view.picture();
    const length = 300 / Math.tan((altitude * Math.PI) / 180);
    const light = async (away) => brightness(at(await view.locate(1000 + east * away, 1000 + south * away)));
    const shadow = await light(0.65 * length);
    const sunward = await light(-0.65 * length);
    const beyond = await light(1.35 * length);
    assert.ok(shadow < 0.8 * sunward && beyond > 0.95 * sunward, `${azimuth}°: ${[shadow, sunward, beyond]}`);
  }
});

/** Columns and rows of a map whose pages meet at column 2100. */
const AROUND_PAGE_EDGE = [
  [2020, 90],
  [2099, 150],
  [2100, 130],
  [2170, 180],
];

test("each map mode has a legend, and its colors are the engine's values, also across the pages of a wide map", async () => {
  const map = { size: 4200, aspect: 16, extent: 4199, seaLevel: -1000 };
  const layer = noise({ wavelength: 300, amplitude: 40, octaves: 1 });
  await view.show(map, layer);
  const project = new Project(map);
  project.addLayer(layer);
  const terrain = project.build();
  const { min, max } = terrain.range();
  const ramp = palette("terrain");
  const shades = terrain.hillshade();
  const slopes = terrain.slope();
  const aspects = terrain.aspect();
  await studio.press("Top view");
  await view.run((view) => {
    view.adjust({ palette: "terrain" });
    view.moveCamera((camera) => camera.zoom(0.05));
  });
  await studio.press("Map mode");
  const legend = page.getByRole("group", { name: "Legend" });
  const tinted = (cell) => [
    ...ramp.subarray(4 * Math.round((255 * (terrain.heights[cell] - min)) / (max - min))).subarray(0, 3),
  ];
  const inLegend = (bands, share) => bands[Math.round(Math.min(1, share) * (bands.length - 1))];
  const expected = {
    Hillshade: [/315°, 45°/, (cell) => Array(3).fill(255 * shades[cell])],
    Elevation: [new RegExp(`${Math.round(max)} m`), tinted],
    "Shaded relief": [/315°/, (cell) => tinted(cell).map((channel) => 0.45 * channel + 0.55 * 255 * shades[cell])],
    Slope: [/0°\s*20°\s*40°\s*60°/, (cell, bands) => inLegend(bands, slopes[cell] / 60)],
    Aspect: [/N\s*E\s*S\s*W\s*N/, (cell, bands) => inLegend(bands, aspects[cell] / 360)],
    Contours: [/A line every [125]0? m/],
    Wireframe: [/\d triangles/],
  };
  const pictures = [];
  for (const [name, [words, colorOf]] of Object.entries(expected)) {
    await studio.press(name);
    assert.match(await legend.innerText(), words);
    const picture = await view.picture();
    const fills = await legend.locator("rect").evaluateAll((bands) => bands.map((band) => band.getAttribute("fill")));
    const bands = fills.map((fill) => fill.match(/\d+/g).map(Number));
    for (const [column, row] of colorOf ? AROUND_PAGE_EDGE : [])
      assertColor(picture.at(await view.locate(column, row)), colorOf(row * terrain.width + column, bands), 12, name);
    assert.ok(
      pictures.every((other) => difference(picture, other) > 0.1),
      name,
    );
    pictures.push(picture);
  }
  await studio.press("Map mode");
});

/** Runs in the page: of the pixels given, those that look at ground well inside the map and its skyline. */
function onGround(view, pixels) {
  const { width, height, cellSize } = shown.frame;
  const isInside = (hit) =>
    hit && Math.min(hit[0], hit[2], (width - 1) * cellSize - hit[0], (height - 1) * cellSize - hit[2]) > 1;
  const around = [
    [0, 0],
    [0, -14],
    [-10, 0],
    [10, 0],
    [0, 6],
  ];
  return pixels.filter(({ x, y }) => around.every(([right, down]) => isInside(view.pick(x + right, y + down))));
}

test("no background shows through the ground, at any distance or on foot", async () => {
  await view.show(
    { size: 700, aspect: 1.7, extent: 4000, seaLevel: -5000, theme: "clay" },
    noise({ amplitude: 150, persistence: 0.58 }),
  );
  await view.run((view) => {
    view.tint = new ImageData(Uint8ClampedArray.of(255, 0, 255, 255), 1);
  });
  const moves = [
    () => {},
    (view) => {
      view.moveCamera((camera) => camera.zoom(0.3));
      view.moveCamera((camera) => camera.orbit(150, -40));
    },
    (view) => {
      view.moveCamera((camera) => camera.zoom(0.25));
      view.moveCamera((camera) => camera.orbit(300, -20));
    },
    (view) => view.moveCamera((camera) => camera.zoom(0.2, [3990, 0, 2340])),
    (view) => view.setCamera("walk"),
    (view) => view.moveCamera((camera) => camera.orbit(900, -150)),
  ];
  for (const [index, move] of moves.entries()) {
    await view.run(move);
    const { at, width, height } = await view.picture();
    const isGround = (x, y) => at({ x, y }).join() === "255,0,255";
    const suspects = [];
    const grid = [];
    for (let y = 2; y < height - 2; y++) {
      for (let x = 2; x < width - 2; x++) {
        const isOnGrid = x % 16 === 0 && y % 16 === 0;
        if (isOnGrid) grid.push({ x, y });
        if (isGround(x, y)) continue;
        if (isOnGrid || (isGround(x, y - 2) && isGround(x, y + 2)) || (isGround(x - 2, y) && isGround(x + 2, y)))
          suspects.push({ x, y });
      }
    }
    assert.ok((await view.run(onGround, grid)).length > 60, `move ${index} has ground in view`);
    assert.deepEqual(await view.run(onGround, suspects), [], `move ${index}`);
  }
});

test("water is darker with depth, and a dug basin fills to a lake", async () => {
  await view.show({ size: 129, extent: 2000, seaLevel: -2 }, hill(500, 1000, 450, -60));
  await studio.press("Top view");
  const sea = await view.picture();
  const deep = sea.at(await view.locate(500, 1000));
  const shallow = sea.at(await view.locate(860, 1000));
  assert.ok(deep[2] > deep[0] + 40 && brightness(shallow) > brightness(deep) + 30, `${deep} and ${shallow}`);

  await view.run(() => shown.update({ seaLevel: -500 }));
  const lake = await view.picture();
  const middle = lake.at(await view.locate(500, 1000));
  const shore = lake.at(await view.locate(860, 1000));
  assert.ok(middle[2] > middle[0] + 15 && shore[1] > shore[2] + 15, `${middle} and ${shore}`);
});

const isBlue = ([red, green, blue]) => blue > red + 15 && blue > green;

/** The colors of every pixel that shows a rectangle of the ground, in the top view. */
async function colorsWithin(from, to) {
  const { at } = await view.picture();
  const first = await view.locate(...from);
  const last = await view.locate(...to);
  const colors = [];
  for (let y = first.y; y < last.y; y++) for (let x = first.x; x < last.x; x++) colors.push(at({ x, y }));
  assert.ok(colors.length > 20);
  return colors;
}

test("Elevation colors the sea blue and the land not, in the map and its legend", async () => {
  await view.show({ size: 65, extent: 2000 }, hill(500, 500, 400, 30), hill(1500, 500, 400, -600));
  await studio.press("Top view");
  for (const palette of ["terrain", "topo"]) {
    await view.run((view, palette) => view.adjust({ mode: "elevation", palette }), palette);
    assert.ok((await colorsWithin([1300, 400], [1700, 600])).every(isBlue), palette);
    assert.ok(!(await colorsWithin([50, 50], [1000, 1950])).some(isBlue), palette);
    const legend = page.getByRole("group", { name: "Legend" });
    assert.match(await legend.innerText(), /\D600 m\s+0 m\s+30 m/);
    const fills = await legend.locator("rect").evaluateAll((bands) => bands.map((band) => band.getAttribute("fill")));
    const blues = fills.map((fill) => isBlue(fill.match(/\d+/g).map(Number)));
    assert.deepEqual(
      blues,
      fills.map((_, index) => index < fills.length / 2),
    );
  }
  // With no sea, even the lowest ground is land.
  await view.run(() => shown.update({ seaLevel: -1000 }));
  assert.ok(!(await colorsWithin([1300, 400], [1700, 600])).some(isBlue));
});

test("a plain at sea level, give or take rounding, is one color in the map modes", async () => {
  const ripples = noise({ amplitude: 1e-3, wavelength: 100 });
  await view.show({ size: 65, extent: 2000 }, ripples, hill(400, 400, 300, 200), hill(1500, 400, 300, -50));
  await studio.press("Top view");
  for (const mode of ["contours", "elevation"]) {
    await view.run((view, mode) => view.adjust({ mode, palette: "topo" }), mode);
    const colors = await colorsWithin([100, 1000], [1900, 1900]);
    for (const color of colors) assertColor(color, colors[0], 2, mode);
  }
});

test("no seabed shows through a shallow sea on the globe", async () => {
  await view.show({ size: 181, aspect: 2, extent: 40_000_000, seaLevel: 300 }, noise({ amplitude: 100 }));
  await studio.press("Globe");
  const { at, width, height } = await view.picture();
  const sandy = [];
  for (let y = 0.3 * height; y < 0.7 * height; y++)
    for (let x = 0.35 * width; x < 0.65 * width; x++) if (at({ x, y })[0] > at({ x, y })[2] + 10) sandy.push([x, y]);
  assert.equal(sandy.length, 0);
});

test("a camera that the user has moved finds the map after a new extent, its undo and a crop", async () => {
  await view.show({ ...PLAIN, size: 65 }, hill(1000, 1000, 600, 200));
  const edit = async (action) => {
    await view.run((view) => view.moveCamera((camera) => camera.zoom(0.2, [1900, 0, 1900])));
    const before = await view.run(({ camera }) => camera.eye);
    await view.run(action);
    await view.run(() => shown.refresh());
    return before;
  };
  /** The share of the view's width that the map's diagonal takes, if its middle is in sight. */
  const filling = (view) => {
    const { width, height, cellSize } = shown.frame;
    const at = (east, south) => view.locate([east * (width - 1) * cellSize, 0, south * (height - 1) * cellSize]);
    const { x, y } = at(0.5, 0.5);
    const isInSight = x > 0 && x < view.camera.width && y > 0 && y < view.camera.height;
    return isInSight ? (at(1, 0).x - at(0, 1).x) / view.camera.width : 0;
  };
  for (const action of [
    () => shown.update({ extent: 100 }),
    () => shown.undo(),
    () => shown.crop({ x: 0, y: 0, width: 500, height: 700 }),
  ]) {
    await edit(action);
    const share = await view.run(filling);
    assert.ok(share > 0.5 && share < 1.5, `${action}: ${share}`);
  }
  const eye = await edit(() => shown.update({ size: 40 }));
  assert.deepEqual(await view.run(({ camera }) => camera.eye), eye, "another size leaves the camera alone");

  await studio.press("Walk");
  const shareAcross = ({ camera }) => (camera.eye[0] / shown.extent).toFixed(4);
  const stood = await view.run(shareAcross);
  await view.run(() => shown.update({ extent: 50 }));
  await view.run(() => shown.refresh());
  assert.equal(await view.run(shareAcross), stood);
});

test("ground, shadows and trees follow a stroke and its undo, as if drawn afresh", async () => {
  await view.show({ size: 129, extent: 1200, seaLevel: -1000 }, noise({ amplitude: 60, wavelength: 500, octaves: 3 }));
  await view.run((view) => view.moveCamera((camera) => camera.zoom(0.6)));
  const before = await view.picture();
  await view.run(() => sculpt({ brush: "hill", radius: 160, strength: 1 }, [450, 700], [750, 700]));
  const edited = await view.picture();
  assert.ok(difference(before, edited) > 0.01);
  await view.run(() => shown.undo());
  assertSame(before, await view.picture());
  await view.run((view) => {
    shown.redo();
    view.show(shown);
    view.moveCamera();
  });
  assertSame(edited, await view.picture());
});

const outline = (west, north, east, south, softness = 0) => ({
  by: "outline",
  softness,
  points: [
    { x: west, y: north },
    { x: east, y: north },
    { x: east, y: south },
    { x: west, y: south },
  ],
});
const isRed = ([red, green, blue]) => red > green + 60 && red > blue + 60;
const isMagenta = ([red, green, blue]) => Math.min(red, blue) > green + 40;

function pixelsWhere({ at, width, height }, isWanted) {
  const pixels = [];
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) if (isWanted(at({ x, y }))) pixels.push({ x, y });
  return pixels;
}

test("the first and the sixteenth material meet along a crisp, ragged edge, and a texture tiles at its size", async () => {
  await view.show({ size: 33, extent: 400, seaLevel: -1000 });
  const nowhere = { by: "height", min: 5000 };
  const greys = Uint8Array.from({ length: 64 }, (_, index) => (index % 8 < 4 ? 60 : 180));
  const stripes = encode({ width: 8, height: 8, channels: 1, data: greys });
  const materials = [
    // It is red all over, and so far from its mean color.
    { name: "red", ramp: ["#c02020", "#20c020"], rampMask: nowhere },
    ...Array.from({ length: 13 }, (_, index) => ({ name: `unused ${index}`, mask: nowhere })),
    { name: "striped", color: "#808080", textureSize: 16, mask: outline(-50, 240, 450, 450) },
    { name: "blue", color: "#2020c0", mask: outline(200, -50, 450, 220, 20) },
  ];
  await view.run(
    (view, { materials, stripes }) => {
      materials[14].texture = Uint8Array.from(stripes);
      shown.setMaterials(materials);
      view.setCamera("top");
      view.moveCamera((camera) => camera.zoom(0.4));
    },
    { materials, stripes: [...stripes] },
  );
  const { at } = await view.picture();
  const first = await view.locate(160, 130);
  const last = await view.locate(240, 190);
  const blue = at(last);
  const edges = [];
  let impure = 0;
  for (let y = first.y; y < last.y; y++) {
    const row = Array.from({ length: last.x - first.x }, (_, x) => at({ x: first.x + x, y }));
    edges.push(row.filter(isRed).length);
    impure += row.filter((color) => !isRed(color) && Math.abs(color[0] - blue[0]) > 12).length;
  }
  assert.ok(isRed(at(first)) && isBlue(blue), `${at(first)} and ${blue}`);
  // The map's own blend is 40 pixels wide.
  assert.ok(impure / edges.length < 6, `${impure / edges.length} pixels in a row are neither`);
  assert.ok(Math.max(...edges) - Math.min(...edges) > 3, `the edge is straight: ${edges}`);
  for (const west of [160, 176, 208]) {
    const dark = at(await view.locate(west + 4, 270));
    const light = at(await view.locate(west + 12, 270));
    assert.ok(brightness(light) > brightness(dark) + 50, `${west}: ${dark} and ${light}`);
  }
  await view.run(() => shown.undo());
  assert.equal(pixelsWhere(await view.picture(), isRed).length, 0);
});

test("sparse boulders show on a whole map, and a stand-in has its place, size, rotation and shadow", async () => {
  await view.show({ size: 33, extent: 8000, seaLevel: -1000, theme: "clay" });
  const bare = await view.picture();
  await view.run(() => {
    window.set = shown.addScatter({ name: "things", kind: "rock", spacing: 900, color: "#e020e0" });
  });
  const specks = pixelsWhere(await view.picture(), isMagenta);
  const placed = (view) => {
    const numbers = shown.objectsOf(set);
    return Array.from({ length: numbers.length / 8 }, (_, index) => {
      const [east, south, up, , rotation] = numbers.subarray(8 * index);
      return { ...view.locate([east, up, south]), east, south, rotation };
    });
  };
  const isOnCanvas = ({ x, y }) => x > 5 && y > 5 && x < bare.width - 5 && y < bare.height - 5;
  const boulders = (await view.run(placed)).filter(isOnCanvas);
  const isMarked = (boulder) => specks.some(({ x, y }) => Math.hypot(x - boulder.x, y - boulder.y) < 4);
  assert.ok(boulders.length > 30 && boulders.every(isMarked));
  await view.run(() => shown.undo());
  assertSame(bare, await view.picture());

  await view.run((view) => {
    shown.redo();
    shown.updateScatter(set, { kind: "standIn", scale: [150, 150] });
    view.adjust({ sun: { altitude: 35, azimuth: 270 } });
    view.setCamera("top");
    view.moveCamera((camera) => camera.zoom(0.3));
  });
  const { at } = await view.picture();
  const fromMiddle = ({ east, south }) => Math.hypot(east - 4000, south - 4000);
  const [box] = (await view.run(placed)).sort((a, b) => fromMiddle(a) - fromMiddle(b));
  const toward = async (bearing, metres) => {
    const angle = (bearing * Math.PI) / 180;
    return at(await view.locate(box.east + metres * Math.sin(angle), box.south - metres * Math.cos(angle)));
  };
  // It is 300 m tall and long, and 180 m wide.
  const around = await Promise.all([0, 90, 180, 270].map((turn) => toward(box.rotation + turn, 125)));
  assert.deepEqual(around.map(isMagenta), [true, false, true, false]);
  assert.ok(brightness(await toward(90, 300)) < 0.8 * brightness(await toward(270, 300)));
});

test("a hole is dark on land, under the sea and on a map, and can be picked; a ring shows at its copy", async () => {
  await view.show({ size: 65, extent: 2000, seaLevel: -10, symmetry: "mirrorY" }, hill(1500, 1000, 480, -100));
  await studio.press("Top view");
  const whole = await view.picture();
  await view.run(() => sculpt({ brush: "hole", radius: 120, strength: 1 }, [400, 1000], [1500, 1000]));
  for (const mode of ["hillshade", "landscape"]) {
    await view.run((view, mode) => view.adjust({ mode }), mode);
    const { at } = await view.picture();
    const light = async (x, y) => brightness(at(await view.locate(x, y)));
    for (const x of [500, 1450]) assert.ok((await light(x, 1000)) < 8 && (await light(x, 1200)) > 40, `${mode}, ${x}`);
  }
  const [east, , south] = await view.run((view, { x, y }) => view.pick(x, y), await view.locate(500, 1000));
  assert.ok(Math.hypot(east - 500, south - 1000) < 1);
  await view.run(() => shown.undo());
  assertSame(whole, await view.picture());

  await view.run((view) => {
    view.ring = { x: 500, y: 400, radius: 200, falloff: 0 };
    // The studio would put back its own.
    Object.defineProperty(view, "ring", { value: undefined, writable: true, configurable: true });
  });
  const ringed = await view.picture();
  await view.run((view) => {
    delete view.ring;
    view.ring = undefined;
  });
  const reddening = async (x, y) => ringed.at(await view.locate(x, y))[0] - whole.at(await view.locate(x, y))[0];
  const copy = await reddening(500, 1600);
  assert.ok(copy > 15 && copy < (await reddening(500, 400)), `${copy}`);
});

test("whole maps that come faster than they load are shown meanwhile, and the last ends up in full detail", async () => {
  await view.show({ size: 513, extent: 20_000, seaLevel: -5000 }, noise({ seed: 1 }));
  const before = await view.picture();
  const framesShown = await view.run(async (view) => {
    let frames = 0;
    const counting = new AbortController();
    view.addEventListener("draw", () => frames++, { signal: counting.signal });
    // Each event says that the whole map has changed, as a build does.
    const rectangle = { column: 0, row: 0, width: 513, height: 513 };
    for (let round = 0; round < 2000 && frames < 2; round++) {
      shown.dispatchEvent(Object.assign(new Event("surface"), { rectangle }));
      await new Promise(requestAnimationFrame);
    }
    counting.abort();
    return frames;
  });
  assert.equal(framesShown, 2);
  assertSame(before, await view.picture());
});

test("a trace and a tint lie on the map with north up, also over the sea", async () => {
  await view.show({ ...PLAIN, seaLevel: 30 });
  await studio.press("Top view");
  await view.run(async (view) => {
    const corner = (index, color) => {
      const image = new ImageData(4, 4);
      image.data.set(color, 4 * index);
      return image;
    };
    view.trace = { image: await createImageBitmap(corner(3, [255, 0, 0, 255])), opacity: 1 };
    view.tint = corner(12, [255, 255, 0, 255]);
    // The studio would put back its own project's trace.
    Object.defineProperty(view, "trace", { value: undefined, writable: true, configurable: true });
  });
  const { at } = await view.picture();
  await view.run((view) => delete view.trace);
  assertColor(at(await view.locate(1900, 100)), [255, 0, 0], 2, "the trace");
  assertColor(at(await view.locate(15, 1985)), [255, 255, 0], 16, "the tint");
  assert.ok(at(await view.locate(1900, 1900))[0] < 80);
});

test("after a lost context the picture returns, one quality lower, with the edits made before and meanwhile", async () => {
  await view.show(PLAIN);
  await studio.press("Top view");
  await view.run((view) => {
    sculpt({ brush: "hill", radius: 500, strength: 1 }, [600, 600]);
    // Or the restored land would be framed anew.
    view.moveCamera();
  });
  const before = await view.picture();
  await studio.read(async (element) => {
    element.view.adjust({ quality: "good" });
    const canvas = element.shadowRoot.querySelector("canvas.view");
    const context = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const happen = (name, cause) =>
      new Promise((resolve) => {
        canvas.addEventListener(name, () => setTimeout(resolve));
        cause();
      });
    await happen("webglcontextlost", () => context.loseContext());
    sculpt({ brush: "hill", radius: 500, strength: 1 }, [1400, 1400]);
    await happen("webglcontextrestored", () => context.restoreContext());
  });
  await studio.idle();
  assert.equal(await view.run((view) => view.quality), "fast");
  assert.ok(difference(before, await view.picture()) > 0.005);
  await view.run(() => shown.undo());
  assertSame(before, await view.picture());
});

test("an idle page draws nothing, and moving the brush draws no ground", async () => {
  await view.show(PLAIN, noise());
  const counts = await studio.read(async (element) => {
    const gl = element.shadowRoot.querySelector("canvas.view").getContext("webgl2");
    const names = ["drawArrays", "drawArraysInstanced", "drawElements", "drawElementsInstanced"];
    const calls = [];
    for (const name of names) gl[name] = () => calls.push(name);
    const count = async (action) => {
      await action();
      await element.idle();
      return calls.splice(0).length;
    };
    const counts = [
      await count(() => new Promise((resolve) => setTimeout(resolve, 300))),
      await count(() => Object.assign(element.view, { ring: { x: 900, y: 900, radius: 200, falloff: 0.5 } })),
      await count(() => element.view.adjust({})),
    ];
    element.view.ring = undefined;
    for (const name of names) delete gl[name];
    return counts;
  });
  assert.deepEqual(counts.slice(0, 2), [0, 2]);
  assert.ok(counts[2] > 3);
});

test("the keyboard walks at eye height, and the globe shows the map's middle with north up", async () => {
  await view.show(PLAIN, noise({ amplitude: 60 }), { ...hill(1000, 700, 150, 900), name: "North" });
  await page.getByRole("button", { name: "Walk", exact: true }).press("Enter");
  const standing = () =>
    view.run(({ camera: { eye } }) => ({ eye, ground: shown.surface.probe(eye[0], eye[2]).height }));
  const start = await standing();
  await page.keyboard.press("ArrowUp");
  const end = await standing();
  assert.ok(Math.hypot(end.eye[0] - start.eye[0], end.eye[2] - start.eye[2]) > 0.4);
  for (const { eye, ground } of [start, end]) assert.ok(Math.abs(eye[1] - ground - 1.7) < 1e-3);

  await studio.press("Globe");
  await view.run((view) => view.adjust({ mode: "elevation", palette: "grey" }));
  const { at } = await view.picture();
  const peak = await view.locate(1000, 700);
  const middle = await view.locate(1000, 1000);
  assert.ok(peak.y < middle.y - 30 && brightness(at(peak)) > 230 && brightness(at(middle)) < 70);
  assert.equal(await view.locate(20, 1000), undefined);
});

test("a saved picture is the view without the brush, centered, and at twice the size unless the device is slow", async () => {
  await view.show({ ...PLAIN, theme: "clay" });
  await studio.press("Top view");
  const bare = await view.picture();
  const middle = await view.locate(1000, 1000);
  for (const [quality, scale] of [
    ["fast", 1],
    ["good", 2],
  ]) {
    await view.run((view, quality) => {
      view.adjust({ quality });
      view.ring = { x: 1000, y: 1000, radius: 300, falloff: 0.5 };
    }, quality);
    await page.evaluate("window.isDrawing = true");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save a picture" }).press("Enter"),
    ]);
    await page.evaluate("window.isDrawing = false");
    const saved = pictureOf(readFileSync(await download.path()));
    assert.deepEqual([saved.width, saved.height], [scale * bare.width, scale * bare.height]);
    assertColor(saved.at({ x: scale * middle.x, y: scale * middle.y }), bare.at(middle), 4, quality);
    const isMap = (x) => brightness(saved.at({ x, y: saved.height / 2 })) > 0.8 * brightness(bare.at(middle));
    const across = Array.from({ length: saved.width }, (_, x) => isMap(x));
    const margins = [across.indexOf(true), saved.width - 1 - across.lastIndexOf(true)];
    assert.ok(margins[0] > 0 && Math.abs(margins[0] - margins[1]) <= 2, `the margins are ${margins}`);
  }
  await studio.idle();
});

test("on a steep slope, at a pixel ratio of 2, the ring and the stroke land under the pointer", async () => {
  const sharp = await browser.open({
    deviceScaleFactor: 2,
    viewport: { width: 400, height: 400 },
    ...showing(""),
  });
  await sharp.read(async (element) => {
    await element.idle();
    const { project } = element;
    for (const { id } of project.layers) project.removeLayer(id);
    project.update({ size: 257, seaLevel: -100 });
    project.addLayer({ operation: "hill", parameters: { x: 4000, y: 4000, radius: 1500, height: 2600 } });
    await element.idle();
    window.isDrawing = true;
    element.view.adjust({ mode: "elevation", palette: "grey" });
  });
  await sharp.idle();
  const place = [4375, 4500];
  const ground = await sharp.read(({ project }, place) => project.surface.probe(...place), place);
  assert.ok(ground.slope > 60);
  const pointer = await sharp.locate(...place);
  const before = await sharp.heights();
  const colorAt = async ({ x, y }) => [
    ...decode(await sharp.page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data.subarray(0, 3),
  ];
  // The grey says how high the ground is that was drawn at this pixel.
  assertColor(await colorAt(pointer), Array(3).fill((255 * ground.height) / 2600), 9, "the ground");
  await sharp.page.mouse.move(pointer.x, pointer.y);
  await sharp.idle();
  assertColor(await colorAt(pointer), [255, 184, 71], 30, "the ring's middle");
  await sharp.page.evaluate("window.isDrawing = false");
  await sharp.drag([place]);
  const rises = (await sharp.heights()).map((height, cell) => height - before[cell]);
  assert.equal(rises.indexOf(Math.max(...rises)), (place[1] / 31.25) * 257 + place[0] / 31.25);
  await sharp.page.close();
});
