// Adds Import Holes to a Terrain component's menu. Keep this file in a folder named Editor.

using System.IO;
using UnityEditor;
using UnityEngine;

static class ImportHoles
{
    const string Title = "Import Holes";

    [MenuItem("CONTEXT/Terrain/" + Title)]
    static void Import(MenuCommand command)
    {
        string path = EditorUtility.OpenFilePanel(Title, "", "png");
        if (string.IsNullOrEmpty(path)) return;
        var picture = new Texture2D(2, 2);
        picture.LoadImage(File.ReadAllBytes(path));
        Color32[] pixels = picture.GetPixels32();
        Object.DestroyImmediate(picture);

        TerrainData data = ((Terrain)command.context).terrainData;
        int side = data.holesResolution;
        if (pixels.Length != side * side)
        {
            EditorUtility.DisplayDialog(Title, $"This terrain takes {side} by {side} pixels. Import its heights first.", "OK");
            return;
        }

        // Both the pixels and the terrain count their rows from the south.
        var isSolid = new bool[side, side];
        for (int pixel = 0; pixel < pixels.Length; pixel++) isSolid[pixel / side, pixel % side] = pixels[pixel].r > 127;
        Undo.RegisterCompleteObjectUndo(data, Title);
        data.SetHoles(0, 0, isSolid);
    }
}
