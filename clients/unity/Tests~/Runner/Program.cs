using System.Reflection;
using NakamaPlaza.Tests;

// A runner of its own, so that the checks need no package but .NET itself.
switch (args)
{
    case ["test", string package, .. string[] filter]:
        Package.Root = Path.GetFullPath(package);
        return RunTests(filter.FirstOrDefault() ?? "");
    case ["meta", string package]:
        MetaFiles.Write(package);
        return 0;
    case ["live", string story, .. string[] addresses]:
        return Run(story, () => Stage.Play(story, [.. addresses.Select(address => new Uri(address))])) ? 0 : 1;
    default:
        Console.Error.WriteLine("Usage: test PACKAGE [FILTER] | meta PACKAGE | live STORY ADDRESS...");
        return 2;
}

static int RunTests(string filter)
{
    bool[] passed =
    [
        .. from type in Assembly.GetExecutingAssembly().GetTypes()
           where type.Name.EndsWith("Tests", StringComparison.Ordinal)
           from test in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
           let name = $"{type.Name}.{test.Name}"
           where name.Contains(filter, StringComparison.Ordinal)
           select Run(name, test.CreateDelegate<Action>()),
    ];
    Console.WriteLine($"{passed.Count(ok => ok)} of {passed.Length} tests passed.");
    return passed.Length > 0 && passed.All(ok => ok) ? 0 : 1;
}

static bool Run(string name, Action test)
{
    try
    {
        test();
        return true;
    }
    catch (Exception error)
    {
        Console.WriteLine($"FAIL {name}: {error}");
        return false;
    }
}
