using System.Collections.Concurrent;

namespace Plumbline;

/// <summary>A method or constructor, as a script sees it.</summary>
internal sealed class Overload
{
    public Overload(MethodBase method)
    {
        Method = method;
        Parameters = method.GetParameters();
        Inputs = [.. Parameters.Where(one => !one.ParameterType.IsByRef)];
        Outputs = [.. Parameters.Where(one => one.ParameterType.IsByRef)];
        Name = method.IsConstructor ? "new" : method.Name;
        Key = $"{Name}({string.Join(",", Parameters.Select(Spell))})";
    }

    public MethodBase Method { get; }

    public ParameterInfo[] Parameters { get; }

    public ParameterInfo[] Inputs { get; }

    /// <summary>The <c>ref</c> and <c>out</c> parameters.</summary>
    public ParameterInfo[] Outputs { get; }

    public string Name { get; }

    /// <summary>Names this overload alone, as in <c>Set(Double)</c> or <c>Load(String,out Family)</c>.</summary>
    public string Key { get; }

    /// <summary>Called on the type rather than on an object.</summary>
    public bool Static => Method.IsStatic || Method.IsConstructor;

    public static Type TypeOf(ParameterInfo parameter) =>
        parameter.ParameterType.IsByRef ? parameter.ParameterType.GetElementType()! : parameter.ParameterType;

    private static string Spell(ParameterInfo parameter) =>
        (!parameter.ParameterType.IsByRef ? "" : parameter.IsOut ? "out " : "ref ") + Members.Spell(parameter.ParameterType);
}

/// <summary>The public members of a type: its own first, then those of its bases and interfaces that they do not hide.</summary>
internal sealed class Members
{
    public const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
    private static readonly ConcurrentDictionary<Type, Members> Known = new();
    private readonly ConcurrentDictionary<string, Overload[]> overloads = new();
    private readonly ILookup<string, MethodBase> methods;
    private readonly ILookup<string, FieldInfo> fields;

    private Members(Type type)
    {
        var owners = new List<Type>();
        for (var owner = type; owner != null; owner = owner.BaseType) owners.Add(owner);
        owners.AddRange(type.GetInterfaces().OrderByDescending(one => one.GetInterfaces().Length));
        methods = owners.SelectMany(owner => owner.GetMethods(Declared).Where(method => !(owner.IsInterface && method.IsStatic)))
            .Concat<MethodBase>(type.GetConstructors())
            .ToLookup(method => method.IsConstructor ? "new" : method.Name);
        fields = owners.SelectMany(owner => owner.GetFields(Declared)).ToLookup(field => field.Name);
    }

    public static Members Of(Type type) => Known.GetOrAdd(type, key => new Members(key));

    public static string Spell(Type type) => Spell(type, one => one.Name);

    public static string Spell(Type type, Func<Type, string> nameOf)
    {
        if (type.HasElementType) return Spell(type.GetElementType()!, nameOf) + (type.IsArray ? "[]" : type.IsPointer ? "*" : "");
        if (!type.IsGenericType) return nameOf(type);
        var arguments = type.GetGenericArguments().Select(one => Spell(one, nameOf));
        return $"{nameOf(type.GetGenericTypeDefinition()).Split('`')[0]}<{string.Join(",", arguments)}>";
    }

    /// <summary>By a bare name or by <see cref="Overload.Key"/>.</summary>
    public Overload[] Overloads(string key) => overloads.GetOrAdd(key, _ =>
        [.. methods[key.Split('(')[0]]
            .Select(method => new Overload(method))
            .Where(one => one.Name == key || one.Key == key)
            .GroupBy(one => (one.Static, one.Method.IsGenericMethod, string.Join(",", one.Parameters.Select(parameter => parameter.ParameterType))))
            .Select(same => same.First())]);

    /// <summary>Getter and setter are found apart, because an override may declare only one of them.</summary>
    public Overload? Getter(string name) => Overloads("get_" + name).FirstOrDefault(one => one.Parameters.Length == 0);

    public Overload? Setter(string name) => Overloads("set_" + name).FirstOrDefault(one => one.Parameters.Length == 1);

    public FieldInfo? Field(string name) => fields[name].FirstOrDefault();

    public bool Has(string key) => Overloads(key).Length > 0 || Getter(key) != null || Setter(key) != null || Field(key) != null;
}
