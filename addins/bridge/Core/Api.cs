using System.Runtime.CompilerServices;
using Entry = System.Collections.Generic.Dictionary<string, object?>;

namespace Plumbline;

/// <summary>Describes the program's API by reflection, in the format of the signature indexes. It calls nothing in the API.</summary>
internal sealed class Api(Host host)
{
    public Type? Find(string name) =>
        host.Api.Append(typeof(object).Assembly).Select(assembly => assembly.GetType(name)).FirstOrDefault(type => type != null);

    /// <summary>The full names of all public types.</summary>
    public string Names() => Json.Write(Types().Select(IndexName));

    /// <summary>An index entry for each of these types.</summary>
    public string Describe(ISet<string> names) => Json.Write(Types().Where(type => names.Contains(IndexName(type))).Select(Describe));

    /// <summary>Whether the binder finds a member under this key.</summary>
    public bool Resolves(string type, string key) => Find(type) is { } found && Members.Of(found).Has(key);

    private IEnumerable<Type> Types() => host.Api.SelectMany(Loadable).Where(type => type.IsVisible);

    private static IEnumerable<Type> Loadable(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types.OfType<Type>();
        }
    }

    private static string IndexName(Type type) => type.FullName!.Split('`')[0];

    private static string Full(Type type) => Members.Spell(type, one => one.FullName ?? one.Name);

    private static Entry Describe(Type type)
    {
        var kind = type.IsEnum ? "enum" : type.IsInterface ? "interface" : type.IsValueType ? "struct" : type.IsSubclassOf(typeof(Delegate)) ? "delegate" : "class";
        var entry = new Entry { ["name"] = IndexName(type), ["assembly"] = type.Assembly.GetName().Name, ["kind"] = kind };
        if (kind == "class" && type.BaseType != null) entry["base"] = Full(type.BaseType);
        if (kind == "class" && type.IsAbstract) entry[type.IsSealed ? "static" : "abstract"] = true;
        if (type.IsEnum) entry["underlying"] = Full(Enum.GetUnderlyingType(type));
        if (type.IsEnum && type.IsDefined(typeof(FlagsAttribute), false)) entry["flags"] = true;
        if (type.IsGenericTypeDefinition) entry["typeParams"] = type.GetGenericArguments().Select(Full);
        var interfaces = type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? []).Where(one => one.IsVisible).Select(Full).ToList();
        if (interfaces.Count > 0) entry["interfaces"] = interfaces;
        var members = new List<Entry?>();
        foreach (var member in type.GetMembers(Members.Declared).Where(member => kind != "delegate" || member.Name == "Invoke"))
        {
            // A signature may name an assembly that is not installed.
            Background.Contain(() => members.Add(Describe(member)), _ => entry["partial"] = true);
        }
        entry["members"] = members.OfType<Entry>();
        return entry;
    }

    private static Entry? Describe(MemberInfo member)
    {
        Entry Start(string kind, Type? type, bool isStatic, ParameterInfo[]? parameters = null)
        {
            var entry = new Entry { ["kind"] = kind, ["name"] = member.Name };
            if (isStatic) entry["static"] = true;
            if (type != null) entry["type"] = Full(type);
            if (parameters != null) entry["params"] = parameters.Select(Describe).ToList();
            return entry;
        }
        switch (member)
        {
            case ConstructorInfo constructor:
                return Start("ctor", null, false, constructor.GetParameters());
            case MethodInfo method when !method.IsSpecialName || method.Name.StartsWith("op_", StringComparison.Ordinal):
                var callable = Start("method", method.ReturnType, method.IsStatic, method.GetParameters());
                if (method.IsGenericMethod) callable["typeParams"] = method.GetGenericArguments().Select(Full);
                if (method.IsDefined(typeof(ExtensionAttribute), false)) callable["extension"] = true;
                return callable;
            case PropertyInfo property:
                var index = property.GetIndexParameters();
                var accessed = Start("property", property.PropertyType, property.GetAccessors()[0].IsStatic, index.Length > 0 ? index : null);
                (accessed["get"], accessed["set"]) = (property.GetGetMethod() != null, property.GetSetMethod() != null);
                return accessed;
            case FieldInfo { IsSpecialName: false } field:
                var stored = Start("field", field.FieldType, field.IsStatic);
                if (field.DeclaringType!.IsEnum) stored["value"] = Convert.ToDecimal(field.GetRawConstantValue());
                return stored;
            case EventInfo raised:
                return Start("event", raised.EventHandlerType, raised.AddMethod!.IsStatic);
            default:
                return null;
        }
    }

    private static Entry Describe(ParameterInfo parameter)
    {
        var entry = new Entry { ["name"] = parameter.Name, ["type"] = Full(parameter.ParameterType) };
        if (parameter.ParameterType.IsByRef) entry["by"] = parameter.IsOut ? "out" : "ref";
        if (parameter.IsOptional) entry["optional"] = true;
        if (parameter.IsDefined(typeof(ParamArrayAttribute), false)) entry["rest"] = true;
        return entry;
    }
}
