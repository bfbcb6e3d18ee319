// A level editor that shows a project with three.js, sculpts it through the library, and keeps props on the ground.

import { init, Project } from "terrasketch";
import { TerrainObject } from "terrasketch/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const EXTENT = 512;

function start() {
  const project = new Project({ size: 129, extent: EXTENT, seaLevel: -100 });
  project.update({ treeDensity: 0.1 });
  project.addLayer({ operation: "noise", parameters: { seed: 3, amplitude: 25 } });
  project.addLayer({ operation: "rivers" });
  project.clearHistory();

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight, 1, 5000);
  camera.position.set(EXTENT / 2, 380, 1.5 * EXTENT);
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.mouseButtons = { MIDDLE: THREE.MOUSE.PAN, RIGHT: THREE.MOUSE.ROTATE };
  controls.target.set(EXTENT / 2, 0, EXTENT / 2);
  controls.update();

  const terrain = new TerrainObject(project, { renderer, camera });
  const crate = new THREE.BoxGeometry(14, 14, 14).translate(0, 7, 0);
  const props = [140, 256, 372].map((x) =>
    new THREE.Mesh(crate, new THREE.MeshLambertMaterial({ color: 0xd9603b })).translateX(x).translateZ(EXTENT / 2),
  );
  const sun = new THREE.DirectionalLight(0xffffff, 3.5);
  sun.position.set(-1, 0.8, 0.4);
  const scene = new THREE.Scene().add(terrain, sun, new THREE.AmbientLight(), ...props);
  scene.background = new THREE.Color(0xdfe8ef);
  const draw = () => {
    for (const { position } of props) position.y = terrain.heightAt(position.x, position.z) ?? 0;
    renderer.render(scene, camera);
  };
  controls.addEventListener("change", draw);
  terrain.addEventListener("change", draw);

  let stroke;
  const caster = new THREE.Raycaster();
  const sculpt = ({ offsetX, offsetY, timeStamp }) => {
    caster.setFromCamera(new THREE.Vector2((2 * offsetX) / innerWidth - 1, 1 - (2 * offsetY) / innerHeight), camera);
    const [hit] = stroke ? caster.intersectObject(terrain) : [];
    if (hit) stroke.moveTo({ x: hit.point.x, y: hit.point.z, time: timeStamp });
  };
  renderer.domElement.addEventListener("pointerdown", (event) => {
    if (event.button === 0) stroke ??= project.beginStroke({ brush: "hill", radius: 60, invert: event.ctrlKey });
    sculpt(event);
  });
  renderer.domElement.addEventListener("pointermove", sculpt);
  addEventListener("pointerup", () => {
    stroke?.end();
    stroke = undefined;
  });
  document.querySelector("button").addEventListener("click", () => project.undo());
  return { project, props, terrain };
}

// On `window`, to be tried from the console.
window.editor = init().then(start);
