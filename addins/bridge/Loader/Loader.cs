namespace Plumbline;

/// <summary>Loads the bridge so that its libraries and those of other add-ins do not meet.</summary>
public static class Loader
{
    /// <summary>Call this on the main thread. It returns at once, or with null if the bridge's files cannot be loaded.</summary>
    /// <param name="folder">The <c>core</c> folder of this runtime's build.</param>
    public static IBridge? Start(Host host, string folder)
    {
        try
        {
            var core = Isolate(Path.GetFullPath(folder));
            return (IBridge?)Activator.CreateInstance(core.GetType("Plumbline.Bridge", true)!, host, folder);
        }
        catch (Exception error)
        {
            host.Show(new Panel($"Not running: {error.GetBaseException().Message}", [], [], 0, null));
            return null;
        }
    }

    private static string FileOf(string folder, string? name) => Path.Combine(folder, name + ".dll");

#if NET
    private static Assembly Isolate(string folder) => new Context(folder).LoadFromAssemblyPath(FileOf(folder, "Plumbline.Core"));

    private sealed class Context(string folder) : System.Runtime.Loader.AssemblyLoadContext("Plumbline")
    {
        protected override Assembly? Load(AssemblyName name)
        {
            // The program may have given the add-in a context of its own, where the default one would not look.
            if (name.Name == typeof(Host).Assembly.GetName().Name) return typeof(Host).Assembly;
            var file = FileOf(folder, name.Name);
            return File.Exists(file) ? LoadFromAssemblyPath(file) : null;
        }
    }
#else
    /// <summary>An add-in cannot add binding redirects, so this stands in for them, and only for our own assemblies.</summary>
    private static Assembly Isolate(string folder)
    {
        bool Ours(Assembly assembly) => !assembly.IsDynamic && assembly.Location.StartsWith(folder, StringComparison.OrdinalIgnoreCase);

        AppDomain.CurrentDomain.AssemblyResolve += (_, request) =>
        {
            // The runtime does not always say who asks.
            var askers = request.RequestingAssembly is { } asker ? [asker] : AppDomain.CurrentDomain.GetAssemblies();
            if (!askers.Where(Ours).SelectMany(one => one.GetReferencedAssemblies()).Any(name => name.FullName == request.Name)) return null;
            var wanted = new AssemblyName(request.Name).Name;
            if (wanted == typeof(Host).Assembly.GetName().Name) return typeof(Host).Assembly;
            return File.Exists(FileOf(folder, wanted)) ? Assembly.LoadFrom(FileOf(folder, wanted)) : null;
        };
        return Assembly.LoadFrom(FileOf(folder, "Plumbline.Core"));
    }
#endif
}
