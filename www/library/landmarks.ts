// Places on Earth, by name or by their coordinates.

import { engine } from "../core/engine.js";

export interface Coordinates {
  latitude: number;
  longitude: number;
}

export interface Landmark extends Coordinates {
  name: string;
  /** The metres across that show it well. */
  extent: number;
}

const landmark = (name: string, latitude: number, longitude: number, kilometres: number): Landmark =>
  Object.freeze({ name, latitude, longitude, extent: 1000 * kilometres });

/** Famous landscapes. */
export const landmarks: readonly Landmark[] = [
  landmark("Crater Lake", 42.943, -122.107, 20),
  landmark("Everest", 27.988, 86.925, 30),
  landmark("Fuji", 35.361, 138.727, 30),
  landmark("Geirangerfjord", 62.105, 7.09, 24),
  landmark("Grand Canyon", 36.11, -112.11, 30),
  landmark("Matterhorn", 45.976, 7.659, 12),
  landmark("Milford Sound", -44.63, 167.87, 24),
  landmark("Monument Valley", 36.985, -110.09, 14),
  landmark("Mount St. Helens", 46.2, -122.19, 16),
  landmark("Santorini", 36.405, 25.41, 22),
  landmark("Tenerife", 28.29, -16.52, 95),
  landmark("Yosemite Valley", 37.735, -119.58, 18),
];

/** Reads decimal degrees, degrees with minutes and seconds, or a link to Google Maps or OpenStreetMap. */
export function parseCoordinates(text: string): Coordinates {
  const [longitude = 0, latitude = 0] = engine().Functions.parse_position(String(text));
  return { latitude, longitude };
}
