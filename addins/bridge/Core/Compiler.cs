using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Plumbline;

/// <summary>Runs C# that has passed the gate. Roslyn is loaded only if this is reached.</summary>
internal static class Compiler
{
    /// <summary>The source is the body of a method, whose one parameter is <c>context</c>.</summary>
    public static object? Run(string source, object context, IEnumerable<Assembly> api)
    {
        var type = context.GetType();
        while (!type.IsVisible || type.IsGenericType) type = type.BaseType!;
        var text = "using System; using System.Collections.Generic; using System.Linq;\n"
            + $"public static class Code {{ public static object Run(global::{type.FullName!.Replace('+', '.')} context) {{\n#line 1\n{source}\nreturn null; }} }}";
        Assembly[] assemblies = [typeof(object).Assembly, typeof(Enumerable).Assembly, typeof(HashSet<>).Assembly, typeof(Uri).Assembly, .. api];
        // An API names framework types through facades, which the compiler needs in order to follow them.
        var framework = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        var facades = assemblies.SelectMany(one => one.GetReferencedAssemblies()).Select(name => Path.Combine(framework, name.Name + ".dll"));
        var references = assemblies.Select(one => one.Location).Concat(facades).Where(File.Exists)
            .GroupBy(Path.GetFileName).Select(same => MetadataReference.CreateFromFile(same.First()));
        var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary);
        using var image = new MemoryStream();
        var result = CSharpCompilation.Create($"Plumbline.Code.{Guid.NewGuid():N}", [CSharpSyntaxTree.ParseText(text)], references, options).Emit(image);
        if (!result.Success)
        {
            var errors = result.Diagnostics.Where(one => one.Severity == DiagnosticSeverity.Error).Take(10)
                .Select(one => $"line {one.Location.GetMappedLineSpan().StartLinePosition.Line + 1}: {one.GetMessage()}");
            throw new Refusal("script_failed", $"The code does not compile. {string.Join("; ", errors)}");
        }
        try
        {
            return Assembly.Load(image.ToArray()).GetType("Code")!.GetMethod("Run")!.Invoke(null, [context]);
        }
        catch (TargetInvocationException thrown) when (thrown.InnerException is { } cause)
        {
            throw new Refusal("script_failed", $"The code threw {cause.GetType().Name}: {cause.Message}");
        }
    }
}
