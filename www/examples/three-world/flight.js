// Flies over an endless world with three.js. The address chooses it, as in `?landscape=alpine,hills&seed=3`.

import { init, landscapes, World } from "terrasketch";
import { TerrainObject } from "terrasketch/three";
import * as THREE from "three";

const MIX = "alpine,woodedRanges,hills";
const SKY = 0xc3d6e6;
/** In metres, and metres or radians a second. */
const REACH = 13_000;
const LEAST_CLEARANCE = 120;
const SPEED = 120;
const HURRY = 5;
const CLIMB = 300;
const TURN = 0.7;
const PITCH = -0.3;

function start() {
  const query = new URLSearchParams(location.search);
  const chosen = query.get("landscape") ?? "alpine";
  const world = new World({ landscape: chosen.split(","), seed: Number(query.get("seed") ?? 7), cellSize: 4 });
  const select = document.querySelector("select");
  select.append(...landscapes.map(({ name, title }) => new Option(title, name)), new Option("A mix", MIX));
  select.value = chosen;
  select.addEventListener("change", () => location.assign(`?landscape=${select.value}`));

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(55, 1, 20, 1.2 * REACH);
  const resize = () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", resize);
  resize();
  const terrain = new TerrainObject(world, { renderer, camera, reach: REACH });
  const sun = new THREE.DirectionalLight(0xfff2dd, 3);
  sun.position.set(-1, 0.8, 0.5);
  const scene = new THREE.Scene().add(terrain, sun, new THREE.HemisphereLight(SKY, 0x555040, 1.2));
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, REACH / 3, REACH);

  const top = Math.max(...landscapes.filter(({ name }) => chosen.includes(name)).map(({ height }) => height));
  const eye = { x: 0, y: top + 3 * LEAST_CLEARANCE, z: 0, heading: 0, isMoving: true };
  const held = new Set();
  addEventListener("keydown", ({ key }) => {
    held.add(key);
    if (key === " ") eye.isMoving = !eye.isMoving;
  });
  addEventListener("keyup", ({ key }) => held.delete(key));
  addEventListener("blur", () => held.clear());

  let before = 0;
  renderer.setAnimationLoop((now) => {
    const seconds = Math.min((now - before) / 1000, 0.1);
    before = now;
    const ground = terrain.heightAt(eye.x, eye.z);
    const metres = eye.isMoving && ground !== undefined ? seconds * SPEED * (held.has("Shift") ? HURRY : 1) : 0;
    eye.heading += seconds * TURN * (held.has("ArrowLeft") - held.has("ArrowRight"));
    eye.x -= metres * Math.sin(eye.heading);
    eye.z -= metres * Math.cos(eye.heading);
    eye.y += seconds * CLIMB * (held.has("ArrowUp") - held.has("ArrowDown"));
    eye.y = Math.max(eye.y, Math.max(ground ?? 0, 0) + LEAST_CLEARANCE);
    camera.position.set(eye.x, eye.y, eye.z);
    camera.rotation.set(PITCH, eye.heading, 0, "YXZ");
    renderer.render(scene, camera);
  });
  return { world, terrain, eye, renderer };
}

// On `window`, to be tried from the console.
window.flight = init().then(start);
