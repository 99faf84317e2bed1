using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace NakamaPlaza.Tests;

internal static partial class PackageTests
{
    public static void EveryAssetHasItsMetaFile()
    {
        string faults = string.Join(", ", MetaFiles.Faults(Package.Root));
        True(faults == "", $"{faults}; run make meta-unity");
    }

    public static void TheMetaCheckFindsEachFault()
    {
        string root = Directory.CreateTempSubdirectory().FullName;
        try
        {
            foreach (string name in new[] { "A.cs", "B.cs", "C.cs", "D.cs", ".hidden", "Ignored~" }) File.WriteAllText($"{root}/{name}", "");
            MetaFiles.Write(root);
            True(!MetaFiles.Faults(root).Any());
            File.Copy($"{root}/A.cs.meta", $"{root}/B.cs.meta", overwrite: true);
            File.WriteAllText($"{root}/C.cs.meta", "guid: 1");
            File.Move($"{root}/D.cs", $"{root}/E.cs");
            Equal("stale D.cs.meta, copied B.cs.meta, damaged C.cs.meta, missing E.cs.meta", string.Join(", ", MetaFiles.Faults(root)));
        }
        finally
        {
            Directory.Delete(root, recursive: true);
        }
    }

    public static void TheManifestAndTheAssembliesNameWhatExists()
    {
        static JsonNode Read(string path) => JsonNode.Parse(File.ReadAllText($"{Package.Root}/{path}"))!;
        JsonNode runtime = Read("Runtime/NakamaPlaza.asmdef"), sample = Read($"{Read("package.json")["samples"]![0]!["path"]}/Stroll.asmdef");
        Equal("""["NakamaRuntime"]""", runtime["references"]!.ToJsonString());
        True(sample["references"]!.AsArray().Any(name => (string?)name == (string?)runtime["name"]));
    }

    public static void TheCoreUsesNoThreadTimerOrReflection()
    {
        Equal("", string.Join(", ", CallsIn(typeof(Plaza)).Where(call => Banned().IsMatch(call))));
        True(CallsIn(typeof(PackageTests)).Any(Banned().IsMatch), "the check finds them in the tests' own assembly");
    }

    private static List<string> CallsIn(Type member)
    {
        using var file = new PEReader(File.OpenRead(member.Assembly.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string Owner(EntityHandle parent) => parent.Kind == HandleKind.TypeReference && metadata.GetTypeReference((TypeReferenceHandle)parent) is var type
            ? $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}"
            : "Generic";
        return [.. metadata.MemberReferences.Select(metadata.GetMemberReference).Select(call => $"{Owner(call.Parent)}.{metadata.GetString(call.Name)}")];
    }

    [GeneratedRegex(@"^System\.(Reflection\.(?!\w+Attribute)|Type\.|Activator\.|Timers\.|Linq\.Expressions\.|Threading\.(Thread|Timer|Cancellation))"
        + @"|\.(Delay|Run|StartNew|Wait|WhenAll|WhenAny|ContinueWith|ConfigureAwait|DynamicInvoke)$")]
    private static partial Regex Banned();
}
