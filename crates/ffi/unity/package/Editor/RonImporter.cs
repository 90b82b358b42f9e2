using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Sidestep
{
    /// <summary>Makes a text asset of each profile, threat kind and position query.</summary>
    [ScriptedImporter(1, "ron")]
    internal sealed class RonImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext ctx)
        {
            var text = new TextAsset(File.ReadAllText(ctx.assetPath));
            ctx.AddObjectToAsset("text", text);
            ctx.SetMainObject(text);
        }
    }
}
