using Jint.Native.Object;

namespace Plumbline;

/// <summary>A .NET object in a script. One that holds a <see cref="Type"/> offers that type's constructors and static members.</summary>
internal sealed class Wrapper(Binder binder, object value) : ObjectInstance(binder.Engine)
{
    public object Value { get; } = value;

    public bool Static => Value is Type;

    /// <summary>The type whose members it offers.</summary>
    public Type Subject => Value as Type ?? Value.GetType();

    public override JsValue Get(JsValue property, JsValue receiver) => binder.Read(this, property);

    public override bool Set(JsValue property, JsValue value, JsValue receiver)
    {
        binder.Write(this, property.ToString(), value);
        return true;
    }

    public override bool HasProperty(JsValue property) => property.IsString() && Members.Of(Subject).Has(property.AsString());

    public override string ToString() => Subject.Name;
}
